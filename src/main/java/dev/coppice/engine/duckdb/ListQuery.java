package dev.coppice.engine.duckdb;

import dev.coppice.model.ArrayType;
import dev.coppice.model.Values;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes a subquery over a row's own array as functions of lists. DuckDB would answer it with a join on the whole array,
 * which takes fifty times as long. The rows of each step are a list: of its only column's values, or else of structs.
 */
final class ListQuery {
    /** DuckDB's time to plan lambdas doubles with each level of their nesting. */
    private static final int MOST_LEVELS = 4;

    private static final int SHORT_ARRAY = 32;

    private final Scope scope;
    private final ExprSql expressions;

    ListQuery(Scope scope, ExprSql expressions) {
        this.scope = scope;
        this.expressions = expressions;
    }

    /** Whether this is a subquery that cannot be written so. */
    static boolean needsJoin(Expr expr) {
        return needsJoin(expr, MOST_LEVELS);
    }

    private static boolean needsJoin(Expr expr, int levels) {
        return expr instanceof Expr.Subquery subquery
                && (levels == 0 || !fits(subquery.plan(), levels) || drawsOnce(subquery.plan()));
    }

    /** Whether it has a RAND, but no array that would make it run again for each row. */
    private static boolean drawsOnce(Rel plan) {
        return SubquerySql.mentions(plan, Functions::isVolatile)
                && plan.nodes().stream()
                        .noneMatch(step -> step instanceof Rel.Unnest unnest && isOfEachRow(unnest.array()));
    }

    private static boolean isOfEachRow(Expr array) {
        return array.contains(PlanColumn.class::isInstance);
    }

    private static boolean isShort(Expr array) {
        return array instanceof Expr.Literal literal
                && (literal.value() == null || Values.parts(literal.value()).size() <= SHORT_ARRAY);
    }

    private static boolean fits(Rel plan, int levels) {
        int left = isOneRow(plan) ? levels : levels - 1;
        return hasListForm(plan)
                && plan.inputs().stream().allMatch(input -> fits(input, levels))
                && plan.expressions().stream().noneMatch(expr -> expr.contains(node -> needsJoin(node, left)));
    }

    /** Whether it is a SELECT with no FROM. */
    static boolean isOneRow(Rel plan) {
        return plan instanceof Rel.Project project && project.input().equals(Rel.Values.ONE_ROW);
    }

    private static boolean hasListForm(Rel plan) {
        if (plan instanceof Rel.Unnest unnest) {
            // A long array that is the same for every row is better made once, and joined.
            return !unnest.outer() && (isOfEachRow(unnest.array()) || isShort(unnest.array()));
        }
        if (plan instanceof Rel.Aggregate aggregate) {
            return aggregate.groupingSets().isEmpty()
                    && (aggregate.keys().isEmpty() || aggregate.calls().isEmpty())
                    && aggregate.calls().stream().map(Folding::of).allMatch(ListQuery::hasListForm);
        }

        return plan.equals(Rel.Values.ONE_ROW)
                || plan instanceof Rel.Filter
                || plan instanceof Rel.Project
                || plan instanceof Rel.Sort
                || plan instanceof Rel.Limit;
    }

    private static boolean hasListForm(Folding folding) {
        return folding.call().having() == null
                && folding.folds().stream()
                        .allMatch(fold -> fold.arguments().stream().skip(1).allMatch(Expr.Literal.class::isInstance));
    }

    String sql(Expr.Subquery subquery) {
        Rel plan = subquery.plan();
        return switch (subquery.kind()) {
            case SCALAR -> scalar(plan);
            case ARRAY -> rows(plan);
            case EXISTS -> "(len(" + rows(plan) + ") > 0)";
            case IN -> expressions.sql(SubquerySql.inArray(subquery));
        };
    }

    private String scalar(Rel plan) {
        if (isOneRow(plan)) {
            return expressions.sql(plan.expressions().get(0));
        }
        String list = scope.freshName();
        return invoke(
                list,
                "CASE WHEN len(" + list + ") > 1 THEN fail(" + DuckDbText.string(DuckDbErrors.TOO_MANY_ROWS) + ") ELSE "
                        + list + "[1] END",
                rows(plan));
    }

    private String rows(Rel plan) {
        if (plan instanceof Rel.Unnest unnest) {
            return unnest(unnest);
        } else if (plan instanceof Rel.Filter filter) {
            return filter(rows(filter.input()), plan.columns(), filter.condition());
        } else if (isOneRow(plan)) {
            return "[" + pack(plan.expressions()) + "]";
        } else if (plan instanceof Rel.Project project) {
            return transform(rows(project.input()), project.input().columns(), () -> pack(plan.expressions()));
        } else if (plan instanceof Rel.Sort sort) {
            return sort(rows(sort.input()), plan.columns(), sort.keys());
        } else if (plan instanceof Rel.Limit limit) {
            long first = Math.min(limit.offset(), Integer.MAX_VALUE);
            long last = first + Math.min(limit.count(), Integer.MAX_VALUE);
            return "list_slice(" + rows(limit.input()) + ", " + (first + 1) + ", " + last + ")";
        } else if (plan instanceof Rel.Aggregate aggregate) {
            return aggregate.keys().isEmpty() ? aggregate(aggregate) : distinct(aggregate);
        }
        return "[true]";
    }

    private String unnest(Rel.Unnest unnest) {
        Rel input = unnest.input();
        String rows = input.equals(Rel.Values.ONE_ROW)
                ? elements(unnest)
                : "flatten(" + transform(rows(input), input.columns(), () -> elements(unnest)) + ")";
        return filter(rows, unnest.columns(), unnest.condition());
    }

    private String elements(Rel.Unnest unnest) {
        String list = "coalesce(" + expressions.sql(unnest.array()) + ", "
                + DuckDbText.literal(new ArrayType(unnest.element().type()), List.of()) + ")";
        if (unnest.columns().size() == 1) {
            return list;
        }
        String position = scope.freshName();
        if (unnest.offset() != null) {
            scope.define(unnest.offset(), "(" + position + " - 1)");
        }
        return "list_transform(" + list + ", lambda " + scope.declare(unnest.element()) + ", " + position + ": "
                + pack(unnest.columns()) + ")";
    }

    private String distinct(Rel.Aggregate aggregate) {
        List<Expr> keys = aggregate.expressions();
        return expressions.distinct(
                transform(rows(aggregate.input()), aggregate.input().columns(), () -> pack(keys)),
                keys.size() == 1 ? keys.get(0).type() : DuckDbTypes.structOf(keys));
    }

    private String aggregate(Rel.Aggregate aggregate) {
        String input = rows(aggregate.input());
        String list = scope.freshName();
        List<Folding> foldings = aggregate.calls().stream().map(Folding::of).toList();
        List<String> results = new ArrayList<>();
        for (Folding folding : foldings) {
            List<Fold> folds = folding.folds();
            String values = folds.stream()
                    .map(fold -> fold(fold, list, aggregate.input().columns()))
                    .collect(Collectors.joining(", "));
            String names =
                    folds.stream().map(fold -> scope.declare(fold.result())).collect(Collectors.joining(", "));
            results.add(invoke(names, expressions.finish(folding.bound(), folding.template()), values));
        }
        return invoke(list, "[" + packSql(results) + "]", input);
    }

    private String fold(Fold fold, String list, List<PlanColumn> columns) {
        String rows = sort(filter(list, columns, fold.filter()), columns, fold.order());
        List<Expr> arguments = fold.arguments();
        if (arguments.isEmpty()) {
            return "len(" + rows + ")";
        }
        String values = transform(rows, columns, () -> expressions.sql(arguments.get(0)));
        if (fold.isDistinct()) {
            values = expressions.distinct(values, arguments.get(0).type());
        }
        String constants = arguments.size() == 1 ? "" : ", " + expressions.list(arguments.subList(1, arguments.size()));
        return "list_aggregate(" + values + ", '" + fold.function() + "'" + constants + ")";
    }

    private String filter(String rows, List<PlanColumn> columns, Expr condition) {
        return condition.equals(Expr.Literal.TRUE)
                ? rows
                : "list_filter(" + rows + ", "
                        + lambda(columns, () -> expressions.conditions().test(condition)) + ")";
    }

    private String sort(String rows, List<PlanColumn> columns, List<SortKey> keys) {
        if (keys.isEmpty()) {
            return rows;
        }
        String list = scope.freshName();
        String sortKeys = transform(list, columns, () -> Ordering.sortKey(expressions.order(keys)));
        return invoke(list, "list_select(" + list + ", list_grade_up(" + sortKeys + "))", rows);
    }

    private String transform(String rows, List<PlanColumn> columns, Supplier<String> value) {
        return "list_transform(" + rows + ", " + lambda(columns, value) + ")";
    }

    private String lambda(List<PlanColumn> columns, Supplier<String> body) {
        String row = scope.freshName();
        for (int i = 0; i < columns.size(); i++) {
            scope.define(columns.get(i), columns.size() == 1 ? row : DuckDbTypes.fieldAt(row, i));
        }
        return "lambda " + row + ": " + body.get();
    }

    private String pack(List<? extends Expr> values) {
        return packSql(values.stream().map(expressions::sql).toList());
    }

    private static String packSql(List<String> values) {
        return switch (values.size()) {
            case 0 -> "true";
            case 1 -> values.get(0);
            default ->
                IntStream.range(0, values.size())
                        .mapToObj(i -> DuckDbTypes.field(i) + " := " + values.get(i))
                        .collect(Collectors.joining(", ", "struct_pack(", ")"));
        };
    }

    private static String invoke(String names, String body, String values) {
        return "invoke(lambda " + names + ": " + body + ", " + values + ")";
    }
}
