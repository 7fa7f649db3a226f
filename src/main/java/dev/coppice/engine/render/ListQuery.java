package dev.coppice.engine.render;

import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Writes a subquery over a row's own array as functions of lists. An engine would answer it with a join on the whole
 * array, which takes fifty times as long. The rows of each step are a list: of its only column's values, or else of structs.
 */
final class ListQuery {
    /** DuckDB's time to plan lambdas doubles with each level of their nesting. */
    private static final int MOST_LEVELS = 4;

    private static final int SHORT_ARRAY = 32;

    private final RenderScope scope;
    private final Dialect syntax;
    private final ExprSql expressions;

    ListQuery(ExprSql expressions) {
        this.scope = expressions.scope();
        this.syntax = expressions.syntax();
        this.expressions = expressions;
    }

    /** Whether this is a subquery that cannot be written so. */
    boolean needsJoin(Expr expr) {
        return needsJoin(expr, MOST_LEVELS);
    }

    private boolean needsJoin(Expr expr, int levels) {
        return expr instanceof Expr.Subquery subquery
                && (levels == 0 || !fits(subquery.plan(), levels) || drawsOnce(subquery.plan()));
    }

    /** Whether it has a RAND, but no array that would make it run again for each row. */
    private static boolean drawsOnce(Rel plan) {
        return SubqueryForms.mentions(plan, Functions::isVolatile)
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

    private boolean fits(Rel plan, int levels) {
        int left = isOneRow(plan) ? levels : levels - 1;
        return hasListForm(plan)
                && plan.inputs().stream().allMatch(input -> fits(input, levels))
                && plan.expressions().stream().noneMatch(expr -> expr.contains(node -> needsJoin(node, left)));
    }

    /** Whether it is a SELECT with no FROM. */
    static boolean isOneRow(Rel plan) {
        return plan instanceof Rel.Project project && project.input().equals(Rel.Values.ONE_ROW);
    }

    private boolean hasListForm(Rel plan) {
        if (plan instanceof Rel.Unnest unnest) {
            // A long array that is the same for every row is better made once, and joined.
            return !unnest.outer() && (isOfEachRow(unnest.array()) || isShort(unnest.array()));
        }
        if (plan instanceof Rel.Aggregate aggregate) {
            return aggregate.groupingSets().isEmpty()
                    && (aggregate.keys().isEmpty() || aggregate.calls().isEmpty())
                    && aggregate.calls().stream().map(this::folding).allMatch(this::hasListForm);
        }

        return plan.equals(Rel.Values.ONE_ROW)
                || plan instanceof Rel.Filter
                || plan instanceof Rel.Project
                || plan instanceof Rel.Sort
                || plan instanceof Rel.Limit;
    }

    private boolean hasListForm(Folding folding) {
        return folding.call().having() == null
                && folding.folds().stream()
                        .allMatch(fold -> syntax.canAggregate(fold)
                                && fold.arguments().stream().skip(1).allMatch(Expr.Literal.class::isInstance));
    }

    private Folding folding(AggregateCall call) {
        return Folding.of(call, syntax);
    }

    String sql(Expr.Subquery subquery) {
        Rel plan = subquery.plan();
        return switch (subquery.kind()) {
            case SCALAR -> scalar(plan);
            case ARRAY -> rows(plan);
            case EXISTS -> "(" + syntax.length(rows(withoutEmptyProjection(plan))) + " > 0)";
            case IN -> expressions.sql(SubqueryForms.inArray(subquery));
        };
    }

    private static Rel withoutEmptyProjection(Rel plan) {
        return plan instanceof Rel.Project project && plan.columns().isEmpty() ? project.input() : plan;
    }

    /** Whether its rows make the same list as its input's. */
    private static boolean onlyRenames(Rel.Project project) {
        return project.expressions().equals(project.input().columns());
    }

    private String scalar(Rel plan) {
        if (isOneRow(plan)) {
            return expressions.sql(plan.expressions().get(0));
        } else if (plan instanceof Rel.Project project && onlyRenames(project)) {
            return scalar(project.input());
        } else if (plan instanceof Rel.Aggregate aggregate && aggregate.keys().isEmpty()) {
            return aggregate(aggregate, UnaryOperator.identity());
        } else if (plan instanceof Rel.Limit limit && limit.count() == 1 && limit.offset() == 0) {
            return syntax.first("(" + rows(limit.input()) + ")");
        }
        String list = scope.freshName();
        Expr error = new Expr.Call(
                "ERROR",
                List.of(Expr.Literal.of(SubqueryForms.TOO_MANY_ROWS)),
                plan.columns().get(0).type());
        return invoke(
                list,
                "CASE WHEN " + syntax.length(list) + " > 1 THEN " + expressions.sql(error) + " ELSE "
                        + syntax.first(list) + " END",
                rows(plan));
    }

    private String rows(Rel plan) {
        if (plan instanceof Rel.Unnest unnest) {
            return unnest(unnest);
        } else if (plan instanceof Rel.Filter filter) {
            return filter(rows(filter.input()), plan.columns(), filter.condition());
        } else if (isOneRow(plan)) {
            return syntax.array(List.of(pack(plan.expressions())));
        } else if (plan instanceof Rel.Project project) {
            String input = rows(project.input());
            return onlyRenames(project)
                    ? input
                    : transform(input, project.input().columns(), () -> pack(plan.expressions()));
        } else if (plan instanceof Rel.Sort sort) {
            return sort(rows(sort.input()), plan.columns(), sort.keys());
        } else if (plan instanceof Rel.Limit limit) {
            return syntax.slice(rows(limit.input()), limit.offset(), limit.count());
        } else if (plan instanceof Rel.Aggregate aggregate) {
            return aggregate.keys().isEmpty()
                    ? aggregate(aggregate, row -> syntax.array(List.of(row)))
                    : distinct(aggregate);
        }
        return syntax.array(List.of("true"));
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
                + syntax.literal(new ArrayType(unnest.element().type()), List.of()) + ")";
        if (unnest.columns().size() == 1) {
            return list;
        }
        String position = scope.freshName();
        return syntax.transform(list, scope.declare(unnest.element()), position, offset -> {
            if (unnest.offset() != null) {
                scope.define(unnest.offset(), offset);
            }
            return pack(unnest.columns());
        });
    }

    private String distinct(Rel.Aggregate aggregate) {
        List<Expr> keys = aggregate.expressions();
        return expressions.distinct(
                transform(rows(aggregate.input()), aggregate.input().columns(), () -> pack(keys)),
                keys.size() == 1 ? keys.get(0).type() : Dialect.structOf(keys));
    }

    /** @param result makes it from the only row */
    private String aggregate(Rel.Aggregate aggregate, UnaryOperator<String> result) {
        String input = rows(aggregate.input());
        String list = scope.freshName();
        List<Folding> foldings = aggregate.calls().stream().map(this::folding).toList();
        List<String> results = new ArrayList<>();
        for (Folding folding : foldings) {
            List<Fold> folds = folding.folds();
            List<String> values = folds.stream()
                    .map(fold -> fold(fold, list, aggregate.input().columns()))
                    .toList();
            List<String> names =
                    folds.stream().map(fold -> scope.declare(fold.result())).toList();
            results.add(syntax.invoke(names, expressions.finish(folding.bound(), folding.template()), values));
        }
        return invoke(list, result.apply(packSql(results)), input);
    }

    private String fold(Fold fold, String list, List<PlanColumn> columns) {
        String rows = sort(filter(list, columns, fold.filter()), columns, fold.order());
        List<Expr> arguments = fold.arguments();
        if (arguments.isEmpty()) {
            return syntax.length(rows);
        }
        String values = columns.equals(arguments.subList(0, 1))
                ? rows
                : transform(rows, columns, () -> expressions.sql(arguments.get(0)));
        if (fold.isDistinct()) {
            values = expressions.distinct(values, arguments.get(0).type());
        }
        return syntax.aggregate(values, fold, expressions.each(arguments.subList(1, arguments.size())));
    }

    private String filter(String rows, List<PlanColumn> columns, Expr condition) {
        return condition.equals(Expr.Literal.TRUE)
                ? rows
                : syntax.filter(rows, row(columns), expressions.conditions().test(condition));
    }

    private String sort(String rows, List<PlanColumn> columns, List<SortKey> keys) {
        if (keys.isEmpty()) {
            return rows;
        }
        String list = scope.freshName();
        return invoke(list, syntax.sort(list, row(columns), expressions.order(keys)), rows);
    }

    private String transform(String rows, List<PlanColumn> columns, Supplier<String> value) {
        return syntax.transform(rows, row(columns), value.get());
    }

    /** Names the variable of a lambda, from which the columns are read from now on. */
    private String row(List<PlanColumn> columns) {
        String row = scope.freshName();
        for (int i = 0; i < columns.size(); i++) {
            scope.define(columns.get(i), columns.size() == 1 ? row : syntax.field(row, i));
        }
        return row;
    }

    private String pack(List<? extends Expr> values) {
        return packSql(expressions.each(values));
    }

    private String packSql(List<String> values) {
        return switch (values.size()) {
            case 0 -> "true";
            case 1 -> values.get(0);
            default -> syntax.struct(values);
        };
    }

    private String invoke(String name, String body, String value) {
        return syntax.invoke(List.of(name), body, List.of(value));
    }
}
