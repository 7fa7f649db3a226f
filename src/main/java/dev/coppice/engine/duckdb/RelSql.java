package dev.coppice.engine.duckdb;

import dev.coppice.model.FileGroup;
import dev.coppice.model.ScalarType;
import dev.coppice.pruning.ReferencedFields;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the steps of one plan as SELECTs. */
final class RelSql {
    private static final int MAX_ITERATIONS = 500;

    private final Scope scope = new Scope();
    private final SharedSteps shared = new SharedSteps();
    private final ExprSql expressions;
    private final ScanSql scans;

    private RelSql(Rel plan, JavaCalls calls, Function<Scan, List<FileGroup>> inputs) {
        expressions = new ExprSql(scope, calls, this::select);
        scans = new ScanSql(scope, expressions, inputs, new ReferencedFields(plan));
    }

    static String statement(Rel plan, JavaCalls calls, Function<Scan, List<FileGroup>> inputs) {
        RelSql writer = new RelSql(plan, calls, inputs);
        writer.shared.find(
                plan, step -> new RelSql(step, calls, inputs).select(step).inAnyOrder());
        return writer.shared.withClause() + writer.select(plan).inOrder();
    }

    private Select select(Rel plan) {
        if (plan instanceof Scan scan) {
            return scans.select(scan);
        } else if (plan instanceof Rel.Values values) {
            return values(values);
        } else if (plan instanceof Rel.Filter filter) {
            return expressions.conditions().filter(select(filter.input()), filter.condition(), filter);
        } else if (plan instanceof Rel.Project project) {
            return project(select(project.input()), project.assignments());
        } else if (plan instanceof Rel.Join join) {
            return OuterJoins.matchesNothing(join) ? select(OuterJoins.unmatched(join)) : join(join);
        } else if (plan instanceof Rel.Unnest unnest) {
            return unnest.outer() && !unnest.condition().equals(Expr.Literal.TRUE)
                    ? select(OuterJoins.overMatches(unnest))
                    : unnest(unnest);
        } else if (plan instanceof Rel.Aggregate aggregate) {
            return shared.nameOf(plan)
                    .map(name -> Select.table(scope, name, plan.columns()))
                    .orElseGet(() -> new FoldSql(scope, expressions, select(aggregate.input())).aggregate(aggregate));
        } else if (plan instanceof Rel.Window window) {
            return new FoldSql(scope, expressions, select(window.input())).window(window);
        } else if (plan instanceof Rel.Sort sort) {
            return select(sort.input()).readable().orderBy(expressions.order(sort.keys()));
        } else if (plan instanceof Rel.Limit limit) {
            return select(limit.input()).limit(limit.count(), limit.offset());
        } else if (plan instanceof Rel.Sample sample) {
            return select(sample.input()).readable().where("random() * 100 < " + sample.percent());
        } else if (plan instanceof Rel.SetOperation operation) {
            return setOperation(operation);
        } else if (plan instanceof Rel.Recursive recursive) {
            return recursive(recursive);
        }
        return Select.table(scope, recursiveName(((Rel.Previous) plan).recursiveId()), plan.columns());
    }

    private static String parenthesized(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "(", ")"));
    }

    private Select values(Rel.Values values) {
        List<PlanColumn> columns = values.columns();
        if (values.rows().isEmpty()) {
            return scans.noRows(columns);
        }
        if (columns.isEmpty()) {
            int count = values.rows().size();
            return new Select(scope, count == 1 ? "" : "range(" + count + ")" + scope.alias(columns), columns);
        }
        String rows = values.rows().stream()
                .map(row -> parenthesized(row.stream().map(expressions::sql)))
                .collect(Collectors.joining(", "));
        return Select.table(scope, "(VALUES " + rows + ")", columns);
    }

    private Select project(Select input, List<Assignment> assignments) {
        List<Expr> values = assignments.stream().map(Assignment::value).toList();
        boolean onlyRenames = new HashSet<Expr>(input.columns()).containsAll(values);
        boolean keepsEachOnce =
                values.size() == input.columns().size() && new HashSet<>(values).size() == values.size();
        if (!onlyRenames || (input.isComputed() && !keepsEachOnce)) {
            input.readable();
        }
        List<PlanColumn> columns = expressions.assign(assignments);
        return onlyRenames ? input.choose(columns) : input.compute(columns);
    }

    private Select join(Rel.Join join) {
        Select left = select(join.left()).readable().orderBy(List.of());
        String right = select(join.right()).nest().asSource();
        if (join.kind() == Rel.Join.Kind.INNER) {
            // DuckDB derives more filters for the two sides from WHERE than from ON.
            return expressions
                    .conditions()
                    .filter(left.crossJoin(right).choose(join.columns()), join.condition(), join);
        }
        String from = left.asSource() + " " + join.kind() + " JOIN " + right;
        return new Select(scope, from + " ON " + expressions.conditions().on(join.condition()), join.columns());
    }

    /** In the select list DuckDB unnests as the rows stream by, and keeps their order. */
    private Select unnest(Rel.Unnest unnest) {
        Select input = select(unnest.input()).readable();
        PlanColumn offset = unnest.offset() == null ? PlanColumn.fresh("", ScalarType.INT64) : unnest.offset();

        // DuckDB answers a correlated subquery by joins, which lose the order unless it is stated.
        boolean ordered = !input.order().isEmpty()
                || (scope.isInSubquery() && unnest.input().columns().isEmpty());
        boolean numbered = ordered || unnest.offset() != null;
        Expr array = unnest.array();
        if ((numbered || unnest.outer()) && !(array instanceof PlanColumn)) {
            array = expressions.append(input, List.of(array)).get(0);
        }
        String list = expressions.sql(array);
        scope.define(
                unnest.element(),
                unnest.outer()
                        ? "unnest(CASE WHEN len(" + list + ") > 0 THEN " + list + " ELSE [NULL] END)"
                        : "unnest(" + list + ")");
        scope.define(offset, "unnest(range(len(" + list + ")))");
        input.compute(unnest.columns());
        if (ordered) {
            input.orderBy(Stream.concat(input.order().stream(), Stream.of(Ordering.ascending(scope.sqlOf(offset))))
                            .toList())
                    .nest();
        }
        return expressions.conditions().filter(input, unnest.condition(), unnest);
    }

    private Select setOperation(Rel.SetOperation operation) {
        boolean keepsAll = operation.kind() == Rel.SetOperation.Kind.UNION_ALL;
        if (keepsAll && scope.isInSubquery()) {
            return numberedUnion(operation);
        }
        if (keepsAll && operation.operands().stream().allMatch(ListQuery::isOneRow)) {
            // DuckDB plans a list of values much faster than a union.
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

    /** Each row carries the number of its round, which the step takes from the rows of the round before. */
    private Select recursive(Rel.Recursive recursive) {
        String name = recursiveName(recursive.id());
        String round = scope.freshName();
        String heading = parenthesized(Stream.concat(
                Stream.generate(scope::freshName)
                        .limit(Math.max(1, recursive.columns().size())),
                Stream.of(round)));
        String base = select(recursive.base()).inAnyOrder();
        String step = select(recursive.step()).inAnyOrder();
        String limitReached =
                DuckDbText.string("A recursive CTE has reached the maximum number of iterations: " + MAX_ITERATIONS);
        return Select.table(
                scope,
                "(WITH RECURSIVE " + name + heading + " AS (SELECT *, 0 FROM (" + base + ") UNION ALL SELECT * FROM ("
                        + step + "), (SELECT max(" + round + ") + 1 FROM " + name + " WHERE " + round + " <= "
                        + MAX_ITERATIONS + " HAVING count(*) > 0)) SELECT * FROM " + name + " WHERE CASE WHEN " + round
                        + " > " + MAX_ITERATIONS + " THEN fail(" + limitReached + ") ELSE true END)",
                recursive.columns());
    }

    private static String recursiveName(long id) {
        return "r" + Long.toUnsignedString(id);
    }
}
