package dev.coppice.engine.duckdb;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.RenderScope;
import dev.coppice.pruning.filter.ConditionIndex;
import dev.coppice.sql.function.Body;
import dev.coppice.sql.function.library.Comparisons;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.optimizer.JavaConstants;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a long OR, AND, IN or CASE as a search of a {@link ConditionIndex}. DuckDB would try each part for each row,
 * and plans them in quadratic time.
 */
final class LongChoices {
    /** Fewer parts are tried sooner than Java is called. */
    private static final int FEWEST_PARTS = 100;

    private static final int FEWEST_PICKED = 16;

    private final RenderScope scope;
    private final ExprSql expressions;
    private final JavaCalls calls;

    LongChoices(RenderScope scope, ExprSql expressions, JavaCalls calls) {
        this.scope = scope;
        this.expressions = expressions;
        this.calls = calls;
    }

    /** Empty unless it is one of those, and enough of it fits an index. */
    Optional<String> sql(Expr expr) {
        if (expr instanceof Expr.Case choice) {
            return choice.branches().size() < FEWEST_PARTS ? Optional.empty() : choice(choice);
        }
        if (!(expr instanceof Expr.Call call)) {
            return Optional.empty();
        }
        if (call.is(Operator.AND) || call.is(Operator.OR)) {
            List<Expr> operands = shortened(call.arguments(), call.is(Operator.AND), true);
            return operands.size() == call.arguments().size()
                    ? Optional.empty()
                    : Optional.of(expressions.sql(
                            call.is(Operator.AND) ? Conditions.all(operands) : Conditions.any(operands)));
        }
        if (!isLong(call)) {
            return Optional.empty();
        }
        Expr sought = call.argument(0);
        ConditionIndex index = sought.type() instanceof StructType
                ? index(List.of(call), true)
                : new ConditionIndex(List.of(call), sought::equals);
        return index.covered().isEmpty() ? Optional.empty() : Optional.of(search(index, index.any(), ScalarType.BOOL));
    }

    static boolean isLong(Expr.Call in) {
        return LongLists.members(in).size() >= FEWEST_PARTS;
    }

    /**
     * The operands of an AND or an OR, with one in front in place of all that an index can hold.
     *
     * @param startsAtFirst whether every row reaches the first operand
     */
    List<Expr> shortened(List<Expr> operands, boolean every, boolean startsAtFirst) {
        if (operands.size() < FEWEST_PARTS) {
            return operands;
        }
        UnaryOperator<Expr> signed = operand -> every ? Operator.NOT.test(operand) : operand;
        ConditionIndex index = index(operands.stream().map(signed).toList(), startsAtFirst);
        if (index.covered().cardinality() < FEWEST_PARTS) {
            return operands;
        }
        Expr found = standingFor(search(index, index.any(), ScalarType.BOOL), ScalarType.BOOL);
        Stream<Expr> others = IntStream.range(0, operands.size())
                .filter(i -> !index.covered().get(i))
                .mapToObj(operands::get);
        return Stream.concat(Stream.of(signed.apply(found)), others).toList();
    }

    private Optional<String> choice(Expr.Case choice) {
        Expr subject = choice.subject();
        List<Expr> tests = choice.branches().stream()
                .map(when -> subject == null ? when.test() : Operator.EQUAL.test(subject, when.test()))
                .toList();
        ConditionIndex index = index(tests, true);
        // The branches stand in a lambda, which might draw a RAND only once.
        if (index.covered().cardinality() < FEWEST_PARTS || choice.contains(Functions::isVolatile)) {
            return Optional.empty();
        }
        Expr number = standingFor(search(index, index.first(), ScalarType.INT64), ScalarType.INT64);
        return Optional.of(expressions.letWithin(choice, number, () -> {
            StringBuilder text = new StringBuilder("CASE");
            for (int start = 0, end; start < tests.size(); start = end) {
                boolean isIndexed = index.covered().get(start);
                end = isIndexed ? index.covered().nextClearBit(start) : start + 1;
                String test = isIndexed
                        ? expressions.sql(number) + " < " + end
                        : expressions.conditions().test(tests.get(start));
                text.append(" WHEN " + test + " THEN " + result(choice, number, start, end));
            }
            return text + " ELSE " + expressions.sql(choice.otherwise()) + " END";
        }));
    }

    /** That of the branch with this number, which is among those from the start to before the end. */
    private String result(Expr.Case choice, Expr number, int start, int end) {
        List<Expr> results = Lists.transform(choice.branches().subList(start, end), Expr.Case.When::result);
        if (results.size() == 1) {
            return expressions.sql(results.get(0));
        }
        List<@Nullable Object> constants = results.size() < FEWEST_PICKED
                ? null
                : JavaConstants.evaluateAll(results).orElse(null);
        if (constants != null) {
            Body pick = row -> constants.get(((Long) requireNonNull(row.value(0))).intValue() - start);
            return call(pick, List.of(number), choice.type());
        }
        int middle = (start + end) >>> 1;
        return "CASE WHEN " + expressions.sql(number) + " < " + middle + " THEN "
                + result(choice, number, start, middle) + " ELSE " + result(choice, number, middle, end) + " END";
    }

    /** A subject is worked out for every row, so one that can fail must be among those that are anyway. */
    private static ConditionIndex index(List<Expr> conditions, boolean startsAtFirst) {
        List<Expr> unguarded = startsAtFirst ? workedOutFirst(conditions.get(0)) : List.of();
        return new ConditionIndex(
                conditions,
                value -> value.contains(PlanColumn.class::isInstance)
                        && !value.contains(node -> node instanceof Expr.Subquery || Functions.isVolatile(node))
                        && (Traits.isHarmless(value) || unguarded.contains(value)));
    }

    private static List<Expr> workedOutFirst(Expr condition) {
        if (!(condition instanceof Expr.Call call) || call.arguments().isEmpty()) {
            return List.of();
        }
        return call.is(Operator.AND) || call.is(Operator.OR) || call.is(Operator.NOT)
                ? workedOutFirst(call.argument(0))
                : Comparisons.leaves(call.argument(0));
    }

    private String search(ConditionIndex index, Body body, Type result) {
        return call(body, index.subjects(), result);
    }

    private String call(Body body, List<Expr> arguments, Type result) {
        List<Type> types = arguments.stream().map(Expr::type).toList();
        return calls.sql(new JavaBody(types, result, body, false, false), expressions.each(arguments));
    }

    private Expr standingFor(String sql, Type type) {
        PlanColumn column = PlanColumn.fresh("", type);
        scope.define(column, sql);
        return column;
    }
}
