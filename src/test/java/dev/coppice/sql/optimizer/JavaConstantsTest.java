package dev.coppice.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.pruning.Workbench;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.testing.SqlCorpus;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.type.SqlLiterals;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

class JavaConstantsTest {

    @Test
    void everyConstantInTheSqlTestsHasTheEnginesValue() {
        TestWarehouse warehouse = TestWarehouse.fresh();
        Workbench bench = new Workbench(warehouse);
        Set<Expr> calls = SqlCorpus.files("").stream()
                .flatMap(List::stream)
                .filter(each -> each.sql().startsWith("SELECT") && !each.sql().contains("FROM"))
                .flatMap(each -> expressionsOf(each.sql(), bench))
                .filter(expression ->
                        !(expression instanceof Expr.Literal) && !expression.contains(Functions::isVolatile))
                .filter(expression -> JavaConstants.evaluate(expression).isPresent())
                .collect(Collectors.toCollection(LinkedHashSet::new));

        assertThat(calls.size()).isGreaterThan(500);
        SoftAssertions.assertSoftly(softly -> {
            for (List<Expr> some : Iterables.partition(calls, 50)) {
                List<Expr.Literal> values = warehouse.get(QueryPlanner.class).evaluate(some, new Progress());
                for (int i = 0; i < some.size(); i++) {
                    softly.assertThat(text(JavaConstants.evaluate(some.get(i)).orElseThrow()))
                            .as("%s", some.get(i))
                            .isEqualTo(text(values.get(i)));
                }
            }
        });
    }

    private static String text(Expr.Literal literal) {
        return SqlLiterals.of(literal.type(), literal.value());
    }

    private static Stream<Expr> expressionsOf(String sql, Workbench bench) {
        try {
            return bench.analyze(sql).nodes().stream().flatMap(node -> node.expressions().stream());
        } catch (CoppiceException expected) {
            return Stream.of();
        }
    }
}
