package dev.coppice.sql.optimizer;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import dev.coppice.sql.function.library.UnitFunctions;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SharedPlans;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * This pass works out NUMERIC arithmetic in {@link Units}, wherever footers prove that 64 bits are enough. DuckDB takes
 * some fifty times as long to round or divide 128.
 */
public final class NarrowDecimals {
    /** Each gives one of its arguments, but for the sign. */
    private static final Set<String> CHOICES =
            Set.of(Operator.NEGATE.function(), "ABS", "COALESCE", "IFNULL", "NULLIF", "GREATEST", "LEAST");

    private final Magnitudes.Stored stored;
    private final Magnitudes magnitudes;
    private final Map<Scan, Scan> originals = new HashMap<>();

    /** Each is worked out only if something asks. */
    private final Map<PlanColumn, Supplier<Optional<Units>>> columns = new HashMap<>();

    /** By the very nodes of the new plan. */
    private final IdentityHashMap<Expr, Units> results = new IdentityHashMap<>();

    private final SharedPlans shared = new SharedPlans();

    public NarrowDecimals(Magnitudes.Stored stored) {
        this.stored = stored;
        this.magnitudes = new Magnitudes(stored);
    }

    /** A scan as it was before its filters were narrowed, by which its files are known. */
    public Scan original(Scan scan) {
        return originals.getOrDefault(scan, scan);
    }

    /** A plan with the same columns and rows, for DuckDB alone. */
    public Rel narrow(Rel step) {
        if (step instanceof Scan scan) {
            return narrowScan(scan);
        }
        if (step instanceof Rel.Shared reader) {
            Rel.Shared narrowed = shared.change(reader, this::narrow);
            learn(narrowed.asProject());
            return narrowed;
        }
        Rel narrowed = step.map(this::narrow, UnaryOperator.identity())
                .map(UnaryOperator.identity(), expr -> expr.rewrite(this::narrowNode))
                .mapCalls(this::narrowTotal);
        if (narrowed instanceof Rel.Aggregate aggregate) {
            narrowed = narrowKeys(aggregate);
        }
        learn(narrowed);
        return narrowed;
    }

    private void learn(Rel narrowed) {
        magnitudes.learn(narrowed);
        if (narrowed instanceof Rel.Project project) {
            project.assignments().stream()
                    .filter(each -> !each.value().equals(each.column()))
                    .forEach(each -> learn(
                            each.column(), () -> unitsOf(each.value()).map(units -> units.readFrom(each.column()))));
        }
    }

    private Rel narrowScan(Scan scan) {
        magnitudes.learn(scan);
        for (Scan.Binding each : scan.bindings()) {
            PlanColumn column = each.column();
            learn(
                    column,
                    () -> Optional.of(
                            Units.of(column, stored.decimalPlaces(scan, each.source()), magnitudes.of(column))));
        }
        Scan narrowed = (Scan) scan.map(UnaryOperator.identity(), filter -> filter.rewrite(this::narrowNode));
        if (narrowed.filters().equals(scan.filters())) {
            return scan;
        }
        originals.put(narrowed, scan);
        return narrowed;
    }

    private void learn(PlanColumn column, Supplier<Optional<Units>> units) {
        if (column.type() == ScalarType.NUMERIC) {
            columns.put(column, Suppliers.memoize(units::get));
        }
    }

    private AggregateCall narrowTotal(AggregateCall call) {
        return UnitFunctions.isTotal(call)
                ? unitsOf(call.arguments().get(0))
                        .map(units -> UnitFunctions.total(call, units.count(), units.places()))
                        .orElse(call)
                : call;
    }

    private Rel narrowKeys(Rel.Aggregate step) {
        if (step.calls().stream().anyMatch(call -> call.function().equals("GROUPING"))) {
            return step;
        }
        List<Assignment> keys = new ArrayList<>();
        Map<PlanColumn, Expr> widened = new HashMap<>();
        for (Assignment key : step.keys()) {
            Units units = unitsOf(key.value()).orElse(null);
            Assignment narrowed = units == null ? key : Assignment.of("", units.count());
            keys.add(narrowed);
            if (units != null) {
                widened.put(
                        key.column(), asNumeric(new Units(narrowed.column(), units.places(), units.magnitude(), true)));
            }
        }
        return widened.isEmpty()
                ? step
                : new Rel.Project(
                        new Rel.Aggregate(step.input(), keys, step.groupingSets(), step.calls()),
                        step.columns().stream()
                                .map(column -> new Assignment(column, widened.getOrDefault(column, column)))
                                .toList());
    }

    /** Its children are narrowed already. */
    private Expr narrowNode(Expr node) {
        if (node instanceof Expr.Subquery subquery) {
            return subquery.withPlan(narrow(subquery.plan()));
        } else if (node.type() != ScalarType.NUMERIC) {
            return narrowReader(node).orElse(node);
        }
        return compute(node)
                .filter(Units::fits)
                .map(units -> units.savesWork() ? asNumeric(units) : noting(node, units))
                .orElse(node);
    }

    private Expr asNumeric(Units units) {
        return noting(UnitFunctions.numeric(units.count(), units.places()), units);
    }

    private Expr noting(Expr node, Units units) {
        results.put(node, units);
        return node;
    }

    /** A cast, or a comparison of what is in units anyway. */
    private Optional<Expr> narrowReader(Expr node) {
        if (node instanceof Expr.Cast cast && !(cast.operand() instanceof Expr.Literal)) {
            Optional<Units> operand = unitsOf(cast.operand());
            return cast.type() == ScalarType.INT64
                    ? operand.map(
                            units -> units.rounded(0, RoundingMode.HALF_UP).count())
                    : operand.filter(units -> cast.type() == ScalarType.FLOAT64).flatMap(Units::asFloat);
        }
        return node instanceof Expr.Call call
                        && call.arguments().stream().anyMatch(this::savesWork)
                        && Operator.compares(call)
                ? unitsOf(call.arguments())
                        .map(operands -> Units.combine(operands, ofCounts(call, ScalarType.BOOL), Math::max))
                        .filter(Units::fits)
                        .map(Units::count)
                : Optional.empty();
    }

    private boolean savesWork(Expr node) {
        Units units = results.get(node);
        return units != null && units.savesWork();
    }

    private Optional<Units> compute(Expr node) {
        if (node instanceof Expr.Literal literal) {
            return Optional.of(Units.of((BigDecimal) literal.value()));
        } else if (node instanceof Expr.Cast cast && cast.operand().type() == ScalarType.INT64) {
            return Optional.of(new Units(cast.operand(), 0, magnitudes.of(cast.operand()), false));
        } else if (node instanceof Expr.Case choice) {
            return unitsOf(choice.results()).map(all -> Units.combine(all, choice::withResults, Math::max));
        }
        return node instanceof Expr.Call call ? compute(call) : Optional.empty();
    }

    private Optional<Units> compute(Expr.Call call) {
        RoundingMode mode = Magnitudes.ROUNDINGS.get(call.function());
        if (mode != null) {
            return placesKept(call)
                    .flatMap(places -> unitsOf(call.argument(0)).map(units -> units.rounded(places, mode)));
        }
        return unitsOf(call.arguments()).map(operands -> {
            if (call.is(Operator.MULTIPLY)) {
                return operands.get(0).times(operands.get(1));
            } else if (call.is(Operator.DIVIDE)) {
                return operands.get(0).dividedBy(operands.get(1), call.safe());
            } else if (call.function().equals("MOD") && operands.get(1).isNonZeroConstant()) {
                return Units.combine(operands, ofCounts(call, ScalarType.INT64), Math::max)
                        .savingWork();
            } else if (call.is(Operator.ADD) || call.is(Operator.SUBTRACT)) {
                return Units.combine(operands, ofCounts(call, ScalarType.INT64), Double::sum);
            }
            return CHOICES.contains(call.function())
                    ? Units.combine(operands, ofCounts(call, ScalarType.INT64), Math::max)
                    : null;
        });
    }

    private static Optional<Integer> placesKept(Expr.Call rounding) {
        int count = rounding.arguments().size();
        if (count == 1) {
            return Optional.of(0);
        }
        return count == 2
                        && rounding.argument(1) instanceof Expr.Literal digits
                        && digits.value() instanceof Long places
                        && places >= 0
                ? Optional.of(Ints.saturatedCast(places))
                : Optional.empty();
    }

    /** It cannot fail, so it need not be safe. */
    private static Function<List<Expr>, Expr> ofCounts(Expr.Call call, Type type) {
        return counts -> new Expr.Call(call.function(), counts, type);
    }

    private Optional<Units> unitsOf(Expr node) {
        return node instanceof PlanColumn column
                ? columns.getOrDefault(column, Optional::empty).get().filter(Units::fits)
                : Optional.ofNullable(results.get(node));
    }

    private Optional<List<Units>> unitsOf(List<Expr> nodes) {
        List<Units> all = nodes.stream().flatMap(node -> unitsOf(node).stream()).toList();
        return all.size() == nodes.size() ? Optional.of(all) : Optional.empty();
    }
}
