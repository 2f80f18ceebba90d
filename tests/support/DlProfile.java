import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Prints a line for each file: its logical axioms, then what puts it outside OWL 2 DL. */
void main(String[] files) throws Exception {
    for (String file : files) {
        var ontology = OWLManager.createOWLOntologyManager()
            .loadOntologyFromOntologyDocument(new File(file));
        var violations = new OWL2DLProfile().checkOntology(ontology).getViolations();
        var first = violations.isEmpty() ? "" : violations.getFirst().toString();
        IO.println(ontology.getLogicalAxiomCount() + " " + first.replace('\n', ' '));
    }
}
