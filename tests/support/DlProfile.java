import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Prints a line for each file: its logical axioms, then what puts it outside OWL 2 DL. */
public class DlProfile {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            var ontology = OWLManager.createOWLOntologyManager()
                .loadOntologyFromOntologyDocument(new File(file));
            var violations = new OWL2DLProfile().checkOntology(ontology).getViolations();
            var first = violations.isEmpty() ? "" : violations.get(0).toString();
            System.out.println(ontology.getLogicalAxiomCount() + " " + first.replace('\n', ' '));
        }
    }
}
