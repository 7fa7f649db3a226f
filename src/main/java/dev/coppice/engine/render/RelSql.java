package dev.coppice.engine.render;

import com.google.common.collect.Lists;
import dev.coppice.metadata.FileGroup;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.type.ScalarType;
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

    private static final int MOST_IN_UNION = 32;

    protected final RenderScope scope = new RenderScope();
    private final SharedSteps shared;
    private final Function<Scan, List<FileGroup>> inputs;

    /** @param inputs the files that each scan reads */
    protected RelSql(Dialect syntax, Function<Scan, List<FileGroup>> inputs) {
        this.inputs = inputs;
        this.shared = new SharedSteps(syntax);
    }

    protected abstract ExprSql expressions();

    protected abstract FoldSql folds(SelectBuilder rows);

    /** All the rows of the files, under the scan's columns. */
    protected abstract SelectBuilder read(Scan scan, FileGroup group);

    /** At least one row, of at least one column. */
    protected abstract SelectBuilder listed(Rel.Values values);

    /** Each row once for each element of the array, with the element and its offset defined. */
    protected abstract SelectBuilder explode(
            SelectBuilder rows, Rel.Unnest unnest, PlanColumn offset, boolean numbered);

    protected abstract SelectBuilder limit(SelectBuilder rows, long count, long offset);

    protected abstract SelectBuilder recursive(Rel.Recursive recursive);

    /**
     * The WITH clause that goes before the plan's SELECT. It is written first.
     *
     * @param writers gives a new writer for a part of the plan
     */
    protected String withClause(Rel plan, Function<Rel, RelSql> writers) {
        shared.define(plan, rows -> select(rows).inAnyOrder());
        shared.find(plan, step -> writers.apply(step).select(step).inAnyOrder());
        return shared.withClause();
    }

    protected SelectBuilder select(Rel plan) {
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
                    .map(name -> SelectBuilder.table(scope, name, plan.columns()))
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
        } else if (plan instanceof Rel.Shared reader) {
            return SelectBuilder.table(
                            scope, SharedSteps.nameOf(reader), reader.plan().columns())
                    .choose(expressions().assign(reader.assignments()));
        } else if (plan instanceof Rel.Recursive recursive) {
            return recursive(recursive);
        }
        return SelectBuilder.table(scope, recursiveName(((Rel.Previous) plan).recursiveId()), plan.columns());
    }

    protected SelectBuilder aggregate(Rel.Aggregate step) {
        return folds(select(step.input())).aggregate(step);
    }

    protected SelectBuilder sort(SelectBuilder rows, List<SortKey> keys) {
        return rows.orderBy(expressions().order(keys));
    }

    protected static String recursiveName(long id) {
        return "r" + Long.toUnsignedString(id);
    }

    private SelectBuilder scan(Scan scan) {
        List<FileGroup> groups = inputs.apply(scan).stream()
                .filter(group -> !group.files().isEmpty())
                .toList();
        if (groups.isEmpty()) {
            return noRows(scan.columns());
        }
        SelectBuilder rows = groups.size() == 1
                ? read(scan, groups.get(0))
                : combine("UNION ALL", groups.stream().map(group -> read(scan, group)), scan.columns());
        return expressions().conditions().filter(rows, Conditions.all(scan.filters()), scan);
    }

    private SelectBuilder noRows(List<PlanColumn> columns) {
        columns.forEach(column -> scope.define(column, expressions().sql(Expr.Literal.nullOf(column.type()))));
        return new SelectBuilder(scope, "", columns).where("false").nest();
    }

    private SelectBuilder values(Rel.Values values) {
        List<PlanColumn> columns = values.columns();
        int count = values.rows().size();
        if (count == 0) {
            return noRows(columns);
        }
        return columns.isEmpty()
                ? new SelectBuilder(scope, count == 1 ? "" : "range(" + count + ")" + scope.alias(columns), columns)
                : listed(values);
    }

    protected SelectBuilder project(Rel.Project step) {
        SelectBuilder input = select(step.input());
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

    private SelectBuilder join(Rel.Join join) {
        SelectBuilder left = select(join.left()).readable().orderBy(List.of());
        String right = select(join.right()).nest().asSource();
        if (join.kind() == Rel.Join.Kind.INNER) {
            // DuckDB derives more filters for the two sides from WHERE than from ON.
            return expressions()
                    .conditions()
                    .filter(left.crossJoin(right).choose(join.columns()), join.condition(), join);
        }
        String from = left.asSource() + " " + join.kind() + " JOIN " + right;
        return new SelectBuilder(
                scope, from + " ON " + expressions().conditions().on(join.condition()), join.columns());
    }

    private SelectBuilder unnest(Rel.Unnest unnest) {
        SelectBuilder input = select(unnest.input()).readable();
        PlanColumn offset = unnest.offset() == null ? PlanColumn.fresh("", ScalarType.INT64) : unnest.offset();
        // An engine answers a correlated subquery by joins, which lose the order unless it is stated.
        boolean ordered = !input.order().isEmpty()
                || (scope.isInSubquery() && unnest.input().columns().isEmpty());
        SelectBuilder rows = explode(input, unnest, offset, ordered || unnest.offset() != null);
        if (ordered) {
            rows.orderBy(Stream.concat(input.order().stream(), Stream.of(OrderKey.ascending(scope.sqlOf(offset))))
                            .toList())
                    .nest();
        }
        return expressions().conditions().filter(rows, unnest.condition(), unnest);
    }

    private SelectBuilder setOperation(Rel.SetOperation operation) {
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
    private SelectBuilder numberedUnion(Rel.SetOperation union) {
        PlanColumn number = PlanColumn.fresh("", ScalarType.INT64);
        Stream<SelectBuilder> operands = Stream.iterate(
                        0, i -> i < union.operands().size(), i -> i + 1)
                .map(i -> {
                    SelectBuilder operand = select(union.operands().get(i));
                    scope.define(number, i.toString());
                    return operand.compute(with(operand.columns(), number));
                });
        return combine("UNION ALL", operands, with(union.columns(), number))
                .choose(union.columns())
                .orderBy(List.of(OrderKey.ascending(scope.sqlOf(number))));
    }

    private SelectBuilder combine(String keyword, Stream<SelectBuilder> operands, List<PlanColumn> columns) {
        List<String> queries = operands.map(SelectBuilder::inAnyOrder).toList();
        // DuckDB plans a union in time that grows with the square of its operands.
        while (keyword.startsWith("UNION") && queries.size() > MOST_IN_UNION) {
            queries = Lists.partition(queries, MOST_IN_UNION).stream()
                    .map(some -> "SELECT * FROM " + joined(keyword, some))
                    .toList();
        }
        return SelectBuilder.table(scope, joined(keyword, queries), columns);
    }

    private static String joined(String keyword, List<String> queries) {
        return queries.stream().collect(Collectors.joining(") " + keyword + " (", "((", "))"));
    }

    private static List<PlanColumn> with(List<PlanColumn> columns, PlanColumn last) {
        List<PlanColumn> all = new ArrayList<>(columns);
        all.add(last);
        return all;
    }
}
