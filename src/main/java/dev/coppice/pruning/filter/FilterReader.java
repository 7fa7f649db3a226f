package dev.coppice.pruning.filter;

import com.google.common.collect.Range;
import dev.coppice.sql.function.ValueTest;
import dev.coppice.sql.function.library.Comparisons;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.optimizer.JavaConstants;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Call;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A filter reader turns a scan's filters into tests that bounds can decide. Whatever it does not know, it leaves
 * undecided.
 */
public final class FilterReader {
    private final Function<Expr, Optional<ColumnOperand>> operands;

    /** @param operands tells which column, if any, an expression stands for */
    FilterReader(Function<Expr, Optional<ColumnOperand>> operands) {
        this.operands = operands;
    }

    /** The rows of the scan's table for which the filter is TRUE. */
    public static RowTest read(Expr filter, Scan scan) {
        return new FilterReader(value -> ColumnOperand.of(value, scan))
                .condition(filter)
                .whenTrue();
    }

    TruthValues condition(Expr condition) {
        if (condition instanceof Literal literal) {
            return literal.value() instanceof Boolean value
                    ? TruthValues.neverNull(new RowTest.Always(value))
                    : TruthValues.NULL;
        }
        if (!(condition instanceof Call call)) {
            return compare(Operator.EQUAL, condition, Literal.TRUE);
        }
        Optional<ValueTest> test = Functions.get(call.function()).property(ValueTest.class);
        return test.map(known -> tested(known, call))
                .or(() -> Operator.of(call).map(operator -> operated(operator, call)))
                .orElseGet(() -> compare(Operator.EQUAL, call, Literal.TRUE));
    }

    private TruthValues tested(ValueTest test, Call call) {
        return switch (test) {
            case HAS_PREFIX -> match(call, TextPattern::startsWith);
            case HAS_PART -> TruthValues.unknown(Obstacle.LEADING_WILDCARD);
            case MATCHES_LIKE -> match(call, TextPattern::like);
            case MATCHES_REGEX -> match(call, TextPattern::regularExpression);
            case IS_NAN -> on(call.argument(0), operand -> operand.isIn(only(operand, Double.NaN)));
        };
    }

    private TruthValues operated(Operator operator, Call call) {
        return switch (operator) {
            case AND -> TruthValues.and(conditions(call));
            case OR -> TruthValues.or(conditions(call));
            case NOT -> condition(call.argument(0)).not();
            case IS_TRUE -> TruthValues.neverNull(condition(call.argument(0)).whenTrue());
            case IS_FALSE -> TruthValues.neverNull(condition(call.argument(0)).whenFalse());
            case IS_NULL -> isNull(call.argument(0));
            case IS_DISTINCT_FROM -> isSame(call.argument(0), call.argument(1)).not();
            case EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                compare(operator, call.argument(0), call.argument(1));
            case NOT_EQUAL ->
                compare(Operator.EQUAL, call.argument(0), call.argument(1)).not();
            case BETWEEN ->
                TruthValues.and(List.of(
                        compare(Operator.GREATER_OR_EQUAL, call.argument(0), call.argument(1)),
                        compare(Operator.LESS_OR_EQUAL, call.argument(0), call.argument(2))));
            case IN ->
                inList(
                        call.argument(0),
                        call.arguments().subList(1, call.arguments().size()));
            case IN_ARRAY -> inArray(call.argument(0), call.argument(1));

            default -> compare(Operator.EQUAL, call, Literal.TRUE);
        };
    }

    private List<TruthValues> conditions(Call call) {
        return call.arguments().stream().map(this::condition).toList();
    }

    private TruthValues compare(Operator comparison, Expr first, Expr second) {
        if (first.type() instanceof StructType) {
            return areEqualStructs(first, second);
        }
        Expr left = worked(first);
        Expr right = worked(second);
        if (left instanceof Literal && !(right instanceof Literal)) {
            return compare(mirror(comparison), right, left);
        }
        if (!(right instanceof Literal literal)) {
            return unknown(left, right);
        }
        Object value = literal.value();
        if (value == null) {
            return TruthValues.NULL;
        }
        return on(left, operand -> {
            Point point = new Point(operand.type(), value);
            return operand.isIn(
                    Domain.isNaN(value)
                            ? Domain.ofValues(operand.type(), List.of())
                            : Domain.of(operand.type(), range(comparison, point)));
        });
    }

    /** BigQuery prunes by no comparison of structs, but footers may. */
    private TruthValues areEqualStructs(Expr left, Expr right) {
        FilterReader fields = new FilterReader(field -> operands.apply(field).map(ColumnOperand::hidden));
        List<Expr> lefts = Comparisons.leaves(left);
        List<Expr> rights = Comparisons.leaves(right);
        return lefts.isEmpty()
                ? unknown(left, right)
                : TruthValues.and(IntStream.range(0, lefts.size())
                        .mapToObj(i -> fields.compare(Operator.EQUAL, lefts.get(i), rights.get(i)))
                        .toList());
    }

    /** Its literal, if it is a constant that is quick to work out. */
    private static Expr worked(Expr value) {
        return JavaConstants.evaluateAll(List.of(value))
                .<Expr>map(values -> new Literal(value.type(), values.get(0)))
                .orElse(value);
    }

    private static Operator mirror(Operator comparison) {
        return switch (comparison) {
            case LESS -> Operator.GREATER;
            case LESS_OR_EQUAL -> Operator.GREATER_OR_EQUAL;
            case GREATER -> Operator.LESS;
            case GREATER_OR_EQUAL -> Operator.LESS_OR_EQUAL;
            default -> comparison;
        };
    }

    private static Range<Point> range(Operator comparison, Point point) {
        return switch (comparison) {
            case LESS -> Range.lessThan(point);
            case LESS_OR_EQUAL -> Range.atMost(point);
            case GREATER -> Range.greaterThan(point);
            case GREATER_OR_EQUAL -> Range.atLeast(point);
            default -> Range.singleton(point);
        };
    }

    private TruthValues isNull(Expr value) {
        if (value.type() != ScalarType.BOOL || value instanceof PlanColumn) {
            return isSame(value, Literal.nullOf(value.type()));
        }
        TruthValues outcome = condition(value);
        RowTest known = RowTest.anyOf(List.of(outcome.whenTrue(), outcome.whenFalse()));
        // Over several columns, each nested IS NULL would double the test's size.
        return known instanceof RowTest.Junction ? unknown(value) : TruthValues.neverNull(known.complement());
    }

    private TruthValues isSame(Expr left, Expr right) {
        if (right instanceof Literal literal) {
            return on(left, operand -> operand.is(only(operand, literal.value())));
        }
        return left instanceof Literal ? isSame(right, left) : unknown(left, right);
    }

    private TruthValues inList(Expr value, List<Expr> members) {
        List<TruthValues> parts = new ArrayList<>();
        List<@Nullable Object> constants = new ArrayList<>();
        for (Expr member : members) {
            if (worked(member) instanceof Literal literal) {
                constants.add(literal.value());
            } else {
                parts.add(compare(Operator.EQUAL, value, member));
            }
        }
        parts.add(in(value, constants));
        return TruthValues.or(parts);
    }

    private TruthValues inArray(Expr value, Expr array) {
        if (array instanceof Literal literal) {
            return in(value, literal.value() == null ? List.of() : Values.parts(literal.value()));
        }
        return array instanceof Expr.MakeArray list ? inList(value, list.elements()) : unknown(value, array);
    }

    private TruthValues in(Expr value, List<@Nullable Object> members) {
        if (members.isEmpty()) {
            return TruthValues.neverNull(RowTest.FALSE);
        }
        if (value.type() instanceof StructType) {
            return TruthValues.or(members.stream()
                    .map(member -> areEqualStructs(value, new Literal(value.type(), member)))
                    .toList());
        }
        return on(value, operand -> {
            Domain listed = Domain.ofValues(operand.type(), members);
            TruthValues found = operand.isIn(listed.withNull(false).withNaN(false));
            return listed.hasNull() ? new TruthValues(found.whenTrue(), RowTest.FALSE) : found;
        });
    }

    private TruthValues match(Call call, Function<Object, TextPattern> parser) {
        if (!(call.argument(1) instanceof Literal literal)) {
            return unknown(call.argument(0), call.argument(1));
        }
        if (literal.value() == null) {
            return TruthValues.NULL;
        }
        TextPattern pattern = parser.apply(literal.value());
        if (pattern.startsWithWildcard()) {
            return TruthValues.unknown(Obstacle.LEADING_WILDCARD);
        }
        return on(call.argument(0), operand -> {
            TruthValues prefixed = operand.isIn(pattern.candidates(operand.type()));
            return pattern.isDecidedByPrefix()
                    ? prefixed
                    : TruthValues.and(List.of(prefixed, TruthValues.unknown(Obstacle.REST_OF_PATTERN)));
        });
    }

    private TruthValues on(Expr value, Function<ColumnOperand, TruthValues> test) {
        return operands.apply(value).map(test).orElseGet(() -> unknown(value));
    }

    private static Domain only(ColumnOperand operand, @Nullable Object value) {
        return Domain.ofValues(operand.type(), Values.list(value));
    }

    private static TruthValues unknown(Expr... sides) {
        List<Expr> compared = List.of(sides);
        if (compared.stream().anyMatch(side -> side.contains(Expr.Subquery.class::isInstance))) {
            return TruthValues.unknown(Obstacle.SUBQUERY);
        }
        if (compared.stream().anyMatch(side -> side.contains(FilterReader::isNestedColumn))) {
            return TruthValues.unknown(Obstacle.NESTED_VALUE);
        }
        boolean bothVary =
                sides.length > 1 && compared.stream().allMatch(side -> side.contains(PlanColumn.class::isInstance));
        return TruthValues.unknown(bothVary ? Obstacle.OTHER_COLUMN : Obstacle.FUNCTION);
    }

    private static boolean isNestedColumn(Expr node) {
        return node instanceof PlanColumn && !(node.type() instanceof ScalarType);
    }
}
