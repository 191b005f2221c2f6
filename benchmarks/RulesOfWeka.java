import java.io.BufferedReader;
import java.io.FileReader;
import weka.classifiers.Classifier;
import weka.core.Instances;

/** Trains one of Weka's learners on the first file. Prints its errors on the second, and then its model. */
public class RulesOfWeka {
    public static void main(String[] arguments) throws Exception {
        Instances training = read(arguments[1]), test = read(arguments[2]);
        Classifier learner = (Classifier) Class.forName("weka.classifiers.rules." + arguments[0]).getConstructor().newInstance();
        learner.buildClassifier(training);
        int errors = 0;
        for (int row = 0; row < test.numInstances(); row++) {
            errors += learner.classifyInstance(test.instance(row)) != test.instance(row).classValue() ? 1 : 0;
        }
        System.out.println(errors);
        System.out.println(learner);
    }

    private static Instances read(String path) throws Exception {
        Instances data = new Instances(new BufferedReader(new FileReader(path)));
        data.setClassIndex(data.numAttributes() - 1);
        return data;
    }
}
