package dev.coppice.engine.spark;

import dev.coppice.common.CoppiceException;
import dev.coppice.engine.render.SubqueryForms;
import dev.coppice.engine.spark.sql.SparkErrors;
import dev.coppice.engine.spark.sql.SparkRows;
import dev.coppice.engine.spark.sql.SparkSql;
import dev.coppice.history.Placement;
import dev.coppice.pruning.Workbench;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.testing.Answer;
import dev.coppice.testing.SqlCase;
import dev.coppice.testing.SqlCorpus;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.connect.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The SQL test files on Spark: a selection, or those whose paths match {@code -Dsql.files=REGEX}. */
class SparkSqlFilesTest {
    /** Whatever else keeps a statement from Spark is a fault. */
    private static final Pattern KNOWN_LIMITS =
            Pattern.compile("no exact form|runs only|external|38 digits|Spark's limit|subquery of this form");

    @TestFactory
    List<DynamicTest> withSparkPreferred() {
        return SqlCorpus.tests("traps|types.stored", cases -> {
            TestWarehouse warehouse = TestCluster.warehouse();
            SqlCorpus.checkAll(cases, each -> each.check(warehouse, SparkSqlFilesTest::misplaced));
        });
    }

    private static Optional<String> misplaced(Answer answer) {
        return Optional.ofNullable(answer.report().placement())
                .filter(placement -> !placement.isSpark())
                .map(Placement::reason)
                .filter(KNOWN_LIMITS.asPredicate().negate());
    }

    /** The optimizer works out constants in the server. Here Spark is given them as they were written. */
    @TestFactory
    Stream<DynamicTest> withNothingFolded() {
        Workbench workbench = new Workbench(TestCluster.warehouse());
        SparkSession session = (SparkSession) TestCluster.session();
        SparkSql spark = new SparkSql(session);
        return SqlCorpus.tests(
                        "functions.(math|calendar-(arithmetic|parts)|intervals)|types.casts",
                        cases -> SqlCorpus.checkAll(
                                cases,
                                each -> planOf(each, workbench).flatMap(plan -> difference(plan, workbench, spark))))
                .stream()
                .onClose(session::stop);
    }

    /** Of a query that reads no table, and that Spark takes. */
    private static Optional<Rel> planOf(SqlCase each, Workbench workbench) {
        try {
            return Optional.of(workbench.analyze(each.sql()))
                    .filter(plan -> plan.scans().isEmpty()
                            && !SubqueryForms.isVolatile(plan)
                            && SparkSql.refusal(plan).isEmpty());
        } catch (CoppiceException notSuchAQuery) {
            return Optional.empty();
        }
    }

    private static Optional<String> difference(Rel plan, Workbench workbench, SparkSql spark) {
        List<Type> types = plan.columns().stream().map(PlanColumn::type).toList();
        List<String> expected;
        try {
            expected = lines(types, workbench.unpruned(plan));
        } catch (CoppiceException e) {
            expected = List.of("an error");
        }
        List<String> actual;
        try {
            actual = lines(
                    types,
                    SparkRows.batch(types, spark.frame(plan, scan -> List.of()).collectAsList())
                            .rows());
        } catch (Exception e) {
            if (SparkErrors.refusal(e).filter(KNOWN_LIMITS.asPredicate()).isPresent()) {
                return Optional.empty();
            }
            actual = List.of(
                    e instanceof CoppiceException || SparkErrors.translate(e).isPresent() ? "an error" : e.toString());
        }
        return actual.equals(expected) ? Optional.empty() : Optional.of("got " + actual + "\n    expected " + expected);
    }

    private static List<String> lines(List<Type> types, List<List<Object>> rows) {
        return rows.stream().map(row -> Answer.line(types, row)).sorted().toList();
    }
}
