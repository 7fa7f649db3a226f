package dev.coppice.sql.optimizer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns many rows that are spelled out, in VALUES, an UNNEST or a union, into one array of their literals and one
 * expression for each shape that they have. An engine takes far longer to plan an expression than to work it out.
 */
final class ListedRows {
    private static final int FEWEST_ROWS = 50;
    private static final int MOST_SHAPES = 20;

    /** Each has a value for every row. */
    private final List<List<@Nullable Object>> fields = new ArrayList<>();

    private final List<PlanColumn> names = new ArrayList<>();
    private final int count;
    private boolean fits = true;

    private ListedRows(int count) {
        this.count = count;
    }

    static boolean areIn(Rel step) {
        return rowsOf(step).size() >= FEWEST_ROWS;
    }

    static Rel shorten(Rel step) {
        if (!areIn(step)) {
            return step;
        }
        List<List<Expr>> rows = rowsOf(step);
        ListedRows listed = new ListedRows(rows.size());
        List<Expr> values = listed.eachMerged(rows);
        return listed.fits ? listed.inPlaceOf(step, values) : step;
    }

    private static List<List<Expr>> rowsOf(Rel step) {
        if (step instanceof Rel.Values values) {
            return values.rows();
        }
        if (step instanceof Rel.Unnest unnest
                && unnest.array() instanceof Expr.MakeArray array
                && !unnest.outer()
                && unnest.condition().equals(Literal.TRUE)) {
            return Lists.transform(array.elements(), List::of);
        }
        boolean isList = step instanceof Rel.SetOperation union
                && union.kind() == Rel.SetOperation.Kind.UNION_ALL
                && union.operands().stream().allMatch(operand -> oneRow(operand).isPresent());
        return isList
                ? step.inputs().stream()
                        .map(operand -> oneRow(operand).orElseThrow())
                        .toList()
                : List.of();
    }

    /** The values of a SELECT with no FROM, perhaps under the projection that coerces them. */
    private static Optional<List<Expr>> oneRow(Rel step) {
        if (!(step instanceof Rel.Project project)) {
            return Optional.empty();
        }
        if (project.input().equals(Rel.Values.ONE_ROW)) {
            return Optional.of(project.expressions());
        }
        if (!(project.input() instanceof Rel.Project inner) || !inner.input().equals(Rel.Values.ONE_ROW)) {
            return Optional.empty();
        }
        Substitution values = Substitution.of(inner.assignments());
        return Optional.of(project.expressions())
                .filter(all -> all.stream().allMatch(values::allows))
                .map(all -> all.stream().map(values::apply).toList());
    }

    private Rel inPlaceOf(Rel step, List<Expr> values) {
        if (names.isEmpty()) {
            // A struct needs a field.
            field(ScalarType.BOOL, row -> true);
        }
        StructType type = new StructType(names.stream()
                .map(name -> new StructType.Field("", name.type()))
                .toList());
        Literal array = new Literal(
                new ArrayType(type),
                IntStream.range(0, count)
                        .mapToObj(row -> Values.list(
                                fields.stream().map(field -> field.get(row)).toArray()))
                        .toList());
        PlanColumn element = PlanColumn.fresh("", type);
        Substitution fromElement = Substitution.of(IntStream.range(0, names.size())
                .mapToObj(i -> new Assignment(names.get(i), new Expr.Field(element, i)))
                .toList());
        Rel.Unnest unnest = step instanceof Rel.Unnest old
                ? new Rel.Unnest(old.input(), array, element, old.offset(), Literal.TRUE, false)
                : new Rel.Unnest(Rel.Values.ONE_ROW, array, element, null, Literal.TRUE, false);
        Set<PlanColumn> kept = Set.copyOf(unnest.columns());
        Iterator<Expr> next = values.iterator();
        return new Rel.Project(
                unnest,
                step.columns().stream()
                        .map(column ->
                                new Assignment(column, kept.contains(column) ? column : fromElement.apply(next.next())))
                        .toList());
    }

    private List<Expr> eachMerged(List<List<Expr>> rows) {
        return IntStream.range(0, rows.get(0).size())
                .mapToObj(i -> merged(rows.stream().map(row -> row.get(i)).toList()))
                .toList();
    }

    /** One expression over the fields, that gives each row its own value. */
    private Expr merged(List<Expr> cells) {
        if (cells.stream().allMatch(Expr.MakeStruct.class::isInstance)) {
            return new Expr.MakeStruct(
                    eachMerged(cells.stream().map(Expr::children).toList()),
                    (StructType) cells.get(0).type());
        }
        Map<Expr, Map<Integer, List<Literal>>> shapes = new LinkedHashMap<>();
        for (int row = 0; row < count; row++) {
            List<Literal> literals = new ArrayList<>();
            Expr shape = mapLiterals(cells.get(row), literal -> {
                literals.add(literal);
                return Literal.nullOf(literal.type());
            });
            shapes.computeIfAbsent(shape, any -> new HashMap<>()).put(row, literals);
        }
        fits &= shapes.size() <= MOST_SHAPES
                && shapes.keySet().stream()
                        .noneMatch(shape ->
                                shape.contains(node -> node instanceof PlanColumn || node instanceof Expr.Subquery));
        if (!fits) {
            return cells.get(0);
        }
        List<Expr.Case.When> branches = new ArrayList<>();
        shapes.forEach((shape, rows) -> {
            Iterator<Integer> places = IntStream.iterate(0, i -> i + 1).iterator();
            Expr value = mapLiterals(shape, blank -> parameter(blank.type(), rows, places.next()));
            boolean isLast = branches.size() == shapes.size() - 1;
            branches.add(new Expr.Case.When(isLast ? Literal.TRUE : field(ScalarType.BOOL, rows::containsKey), value));
        });
        Expr last = branches.remove(branches.size() - 1).result();
        return branches.isEmpty() ? last : new Expr.Case(null, branches, last);
    }

    /** It stays a literal if all the rows of its shape have the same. */
    private Expr parameter(Type type, Map<Integer, List<Literal>> rows, int place) {
        List<Literal> distinct = rows.values().stream()
                .map(row -> row.get(place))
                .distinct()
                .limit(2)
                .toList();
        return distinct.size() == 1
                ? distinct.get(0)
                : field(
                        type,
                        row -> rows.containsKey(row)
                                ? requireNonNull(rows.get(row)).get(place).value()
                                : null);
    }

    private Expr field(Type type, IntFunction<@Nullable Object> values) {
        fields.add(Values.list(IntStream.range(0, count).mapToObj(values).toArray()));
        PlanColumn name = PlanColumn.fresh("", type);
        names.add(name);
        return name;
    }

    /** Changes each literal, or array or struct of them, that could as well be a column. */
    private static Expr mapLiterals(Expr expression, Function<Literal, Expr> change) {
        if (!expression.contains(node ->
                !(node instanceof Literal || node instanceof Expr.MakeArray || node instanceof Expr.MakeStruct))) {
            return change.apply(JavaConstants.evaluate(expression).orElseThrow());
        }
        if (!(expression instanceof Expr.Call call)) {
            return expression.mapChildren(child -> mapLiterals(child, change));
        }
        Iterator<Boolean> mayVary = Functions.bind(call).mayVary().iterator();
        return call.mapChildren(argument -> mayVary.next() ? mapLiterals(argument, change) : argument);
    }
}
