package dev.coppice.engine.render;

import dev.coppice.model.FileGroup;
import dev.coppice.model.ScalarType;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the steps of one plan as SELECTs. */
public abstract class RelSql {
    protected static final int MAX_ITERATIONS = 500;
    protected static final String TOO_MANY_ITERATIONS =
            "A recursive CTE has reached the maximum number of iterations: " + MAX_ITERATIONS;

    protected final Scope scope = new Scope();
    private final SharedSteps shared;
    private final Function<Scan, List<FileGroup>> inputs;

    /** @param inputs the files that each scan reads */
    protected RelSql(Syntax syntax, Function<Scan, List<FileGroup>> inputs) {
        this.inputs = inputs;
        this.shared = new SharedSteps(syntax);
    }

    protected abstract ExprSql expressions();

    protected abstract FoldSql folds(Select rows);

    /** All the rows of the files, under the scan's columns. */
    protected abstract Select read(Scan scan, FileGroup group);

    /** At least one row, of at least one column. */
    protected abstract Select listed(Rel.Values values);

    /** Each row once for each element of the array, with the element and its offset defined. */
    protected abstract Select explode(Select rows, Rel.Unnest unnest, PlanColumn offset, boolean numbered);

    protected abstract Select limit(Select rows, long count, long offset);

    protected abstract Select recursive(Rel.Recursive recursive);

    /**
     * The WITH clause that goes before the plan's SELECT. It is written first.
     *
     * @param writers gives a new writer for a part of the plan
     */
    protected String withClause(Rel plan, Function<Rel, RelSql> writers) {
        shared.find(plan, step -> writers.apply(step).select(step).inAnyOrder());
        return shared.withClause();
    }

    protected Select select(Rel plan) {
        if (plan instanceof Scan scan) {
            return scan(scan);
        } else if (plan instanceof Rel.Values values) {
            return values(values);
        } else if (plan instanceof Rel.Filter filter) {
            return expressions().conditions().filter(select(filter.input()), filter.condition(), filter);
        } else if (plan instanceof Rel.Project project) {
            return project(project);
        } else if (plan instanceof Rel.Join join) {
            return OuterJoins.matchesNothing(join) ? select(OuterJoins.unmatched(join)) : join(join);
        } else if (plan instanceof Rel.Unnest unnest) {
            return unnest.outer() && !unnest.condition().equals(Expr.Literal.TRUE)
                    ? select(OuterJoins.overMatches(unnest))
                    : unnest(unnest);
        } else if (plan instanceof Rel.Aggregate aggregate) {
            return shared.nameOf(plan)
                    .map(name -> Select.table(scope, name, plan.columns()))
                    .orElseGet(() -> aggregate(aggregate));
        } else if (plan instanceof Rel.Window window) {
            return folds(select(window.input())).window(window);
        } else if (plan instanceof Rel.Sort sort) {
            return sort(select(sort.input()).readable(), sort.keys());
        } else if (plan instanceof Rel.Limit limit) {
            return limit(select(limit.input()), limit.count(), limit.offset());
        } else if (plan instanceof Rel.Sample sample) {
            return select(sample.input()).readable().where("random() * 100 < " + sample.percent());
        } else if (plan instanceof Rel.SetOperation operation) {
            return setOperation(operation);
        } else if (plan instanceof Rel.Recursive recursive) {
            return recursive(recursive);
        }
        return Select.table(scope, recursiveName(((Rel.Previous) plan).recursiveId()), plan.columns());
    }

    protected Select aggregate(Rel.Aggregate step) {
        return folds(select(step.input())).aggregate(step);
    }

    protected Select sort(Select rows, List<SortKey> keys) {
        return rows.orderBy(expressions().order(keys));
    }

    protected static String recursiveName(long id) {
        return "r" + Long.toUnsignedString(id);
    }

    private Select scan(Scan scan) {
        List<FileGroup> groups = inputs.apply(scan).stream()
                .filter(group -> !group.files().isEmpty())
                .toList();
        if (groups.isEmpty()) {
            return noRows(scan.columns());
        }
        Select rows = groups.size() == 1
                ? read(scan, groups.get(0))
                : combine("UNION ALL", groups.stream().map(group -> read(scan, group)), scan.columns());
        return expressions().conditions().filter(rows, Conditions.all(scan.filters()), scan);
    }

    private Select noRows(List<PlanColumn> columns) {
        columns.forEach(column -> scope.define(column, expressions().sql(Expr.Literal.nullOf(column.type()))));
        return new Select(scope, "", columns).where("false").nest();
    }

    private Select values(Rel.Values values) {
        List<PlanColumn> columns = values.columns();
        int count = values.rows().size();
        if (count == 0) {
            return noRows(columns);
        }
        return columns.isEmpty()
                ? new Select(scope, count == 1 ? "" : "range(" + count + ")" + scope.alias(columns), columns)
                : listed(values);
    }

    protected Select project(Rel.Project step) {
        Select input = select(step.input());
        List<Assignment> assignments = step.assignments();
        List<Expr> values = assignments.stream().map(Assignment::value).toList();
        boolean onlyRenames = new HashSet<Expr>(input.columns()).containsAll(values);
        boolean keepsEachOnce =
                values.size() == input.columns().size() && new HashSet<>(values).size() == values.size();
        if (!onlyRenames || (input.isComputed() && !keepsEachOnce)) {
            input.readable();
        }
        List<PlanColumn> columns = expressions().assign(assignments);
        return onlyRenames ? input.choose(columns) : input.compute(columns);
    }

    private Select join(Rel.Join join) {
        Select left = select(join.left()).readable().orderBy(List.of());
        String right = select(join.right()).nest().asSource();
        if (join.kind() == Rel.Join.Kind.INNER) {
            // DuckDB derives more filters for the two sides from WHERE than from ON.
            return expressions()
                    .conditions()
                    .filter(left.crossJoin(right).choose(join.columns()), join.condition(), join);
        }
        String from = left.asSource() + " " + join.kind() + " JOIN " + right;
        return new Select(scope, from + " ON " + expressions().conditions().on(join.condition()), join.columns());
    }

    private Select unnest(Rel.Unnest unnest) {
        Select input = select(unnest.input()).readable();
        PlanColumn offset = unnest.offset() == null ? PlanColumn.fresh("", ScalarType.INT64) : unnest.offset();
        // An engine answers a correlated subquery by joins, which lose the order unless it is stated.
        boolean ordered = !input.order().isEmpty()
                || (scope.isInSubquery() && unnest.input().columns().isEmpty());
        Select rows = explode(input, unnest, offset, ordered || unnest.offset() != null);
        if (ordered) {
            rows.orderBy(Stream.concat(input.order().stream(), Stream.of(Ordering.ascending(scope.sqlOf(offset))))
                            .toList())
                    .nest();
        }
        return expressions().conditions().filter(rows, unnest.condition(), unnest);
    }

    private Select setOperation(Rel.SetOperation operation) {
        boolean keepsAll = operation.kind() == Rel.SetOperation.Kind.UNION_ALL;
        if (keepsAll && scope.isInSubquery()) {
            return numberedUnion(operation);
        }
        if (keepsAll && operation.operands().stream().allMatch(ListQuery::isOneRow)) {
            // A list of values is planned much faster than a union.
            return values(new Rel.Values(
                    operation.columns(),
                    operation.operands().stream().map(Rel::expressions).toList()));
        }
        String keyword = keepsAll ? "UNION ALL" : operation.kind().name().replace("_DISTINCT", "");
        return combine(keyword, operation.operands().stream().map(this::select), operation.columns());
    }

    /** An array that is made of a union has the operands' rows in turn. */
    private Select numberedUnion(Rel.SetOperation union) {
        PlanColumn number = PlanColumn.fresh("", ScalarType.INT64);
        Stream<Select> operands = Stream.iterate(0, i -> i < union.operands().size(), i -> i + 1)
                .map(i -> {
                    Select operand = select(union.operands().get(i));
                    scope.define(number, i.toString());
                    return operand.compute(with(operand.columns(), number));
                });
        return combine("UNION ALL", operands, with(union.columns(), number))
                .choose(union.columns())
                .orderBy(List.of(Ordering.ascending(scope.sqlOf(number))));
    }

    private Select combine(String keyword, Stream<Select> operands, List<PlanColumn> columns) {
        return Select.table(
                scope,
                operands.map(Select::inAnyOrder).collect(Collectors.joining(") " + keyword + " (", "((", "))")),
                columns);
    }

    private static List<PlanColumn> with(List<PlanColumn> columns, PlanColumn last) {
        List<PlanColumn> all = new ArrayList<>(columns);
        all.add(last);
        return all;
    }
}
