package dev.coppice.engine.duckdb;

import dev.coppice.model.ArrayType;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Type;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.library.Casts;
import dev.coppice.sql.function.library.Comparisons;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes expressions. Each has exactly the type that {@link DuckDbTypes} gives, and needs no parentheses around it. */
final class ExprSql {
    private static final int LONG_CHAIN = 24;

    private final Scope scope;
    private final TemplateSql templates;
    private final SubquerySql subqueries;
    private final ConditionSql conditions;

    /** The nodes that an enclosing {@link #let} has evaluated, and their variables. */
    private final IdentityHashMap<Expr, String> variables = new IdentityHashMap<>();

    private boolean inLongChain;

    ExprSql(Scope scope, JavaCalls calls, Function<Rel, Select> plans) {
        this.scope = scope;
        this.templates = new TemplateSql(this, calls);
        this.subqueries = new SubquerySql(scope, this, plans);
        this.conditions = new ConditionSql(scope, this);
    }

    ConditionSql conditions() {
        return conditions;
    }

    String sql(Expr expr) {
        String variable = variables.get(expr);
        if (variable != null) {
            return variable;
        } else if (expr instanceof PlanColumn column) {
            return scope.sqlOf(column);
        } else if (expr instanceof Expr.Literal literal) {
            return DuckDbText.literal(literal.type(), literal.value());
        } else if (expr instanceof Expr.Call call) {
            return startsLongChain(call) ? longChain(call) : call(call);
        } else if (expr instanceof Expr.Cast cast) {
            return sql(cast.operand().type().isEquivalentTo(cast.type()) ? cast.operand() : Casts.asCall(cast));
        } else if (expr instanceof Expr.Case choice) {
            return choice(choice);
        } else if (expr instanceof Expr.MakeArray array) {
            return array.elements().isEmpty()
                    ? DuckDbText.literal(array.type(), List.of())
                    : "[" + list(array.elements()) + "]";
        } else if (expr instanceof Expr.MakeStruct struct) {
            return DuckDbTypes.struct(struct.type(), i -> sql(struct.fields().get(i)));
        } else if (expr instanceof Expr.Field field) {
            return DuckDbTypes.fieldAt(sql(field.struct()), field.index());
        }
        return subqueries.sql((Expr.Subquery) expr);
    }

    /** Conditions stay in the open for joins and scans, and so does RAND, which a lambda might draw only once. */
    private boolean startsLongChain(Expr.Call call) {
        return !inLongChain
                && call.type() != ScalarType.BOOL
                && isDeeperThan(call, LONG_CHAIN)
                && !call.contains(Functions::isVolatile);
    }

    private static boolean isDeeperThan(Expr expr, int levels) {
        return levels == 0 || expr.children().stream().anyMatch(child -> isDeeperThan(child, levels - 1));
    }

    /** DuckDB's search for repeated parts takes cubic time on a chain of calls, but does not look inside a lambda. */
    private String longChain(Expr.Call call) {
        return letWithin(call, Expr.Literal.of(0), () -> {
            inLongChain = true;
            String sql = call(call);
            inLongChain = false;
            return sql;
        });
    }

    private String call(Expr.Call call) {
        if (call.is(Operator.IN_ARRAY)
                && call.argument(1) instanceof Expr.Subquery array
                && !isCheap(array)
                && ListQuery.needsJoin(array)
                && !SubquerySql.isCorrelated(array.plan())) {
            // The array of a whole table is better hashed than searched for each row.
            PlanColumn element = PlanColumn.fresh("", call.argument(0).type());
            Rel elements = new Rel.Unnest(Rel.Values.ONE_ROW, array, element, null, Expr.Literal.TRUE, false);
            return sql(new Expr.Subquery(Expr.Subquery.Kind.IN, elements, call.argument(0)));
        }
        if (ConditionSql.needsGuards(call)) {
            return conditions.value(call);
        }
        BoundCall bound = Functions.bind(call);
        return templates.sql(bound, bound.template(), bound.arguments());
    }

    String list(List<? extends Expr> items) {
        return items.stream().map(this::sql).collect(Collectors.joining(", "));
    }

    /** An aggregate or analytic call, from the results of its folds. */
    String finish(BoundCall call, Template template) {
        Stream<Expr> results = template.folds().stream().map(fold -> fold.result());
        return templates.sql(
                call,
                template,
                Stream.concat(results, template.extras().stream()).toList());
    }

    /** A list of DuckDB's with its repeats left out, in order. */
    String distinct(String list, Type element) {
        PlanColumn array = PlanColumn.fresh("", new ArrayType(element));
        scope.define(array, list);
        return sql(Comparisons.distinctElements(array));
    }

    /** Defines the columns, all from what the scope held before. */
    List<PlanColumn> assign(List<Assignment> assignments) {
        List<String> values =
                assignments.stream().map(each -> sql(each.value())).toList();
        for (int i = 0; i < values.size(); i++) {
            scope.define(assignments.get(i).column(), values.get(i));
        }
        return assignments.stream().map(Assignment::column).toList();
    }

    /** Adds the values to the rows as new columns with plain names. */
    List<PlanColumn> append(Select rows, List<Expr> values) {
        rows.readable();
        List<PlanColumn> added =
                assign(values.stream().map(value -> Assignment.of("", value)).toList());
        rows.add(added).nest();
        return added;
    }

    /** DuckDB sorts NaN highest and BigQuery lowest, which is where the negated numbers have it in reverse order. */
    List<Ordering> order(List<SortKey> keys) {
        return keys.stream()
                .map(key -> key.value().type() == ScalarType.FLOAT64
                        ? new Ordering("(- " + sql(key.value()) + ")", !key.descending(), key.nullsFirst())
                        : new Ordering(term(key.value()), key.descending(), key.nullsFirst()))
                .toList();
    }

    /** For ORDER BY, which refuses a bare constant. */
    private String term(Expr value) {
        return value instanceof Expr.Literal ? sql(value) + "::" + DuckDbTypes.name(value.type()) : sql(value);
    }

    private String choice(Expr.Case choice) {
        Expr subject = choice.subject();
        if (subject == null) {
            return branches(choice, Function.identity());
        }
        Supplier<String> body = () -> branches(choice, test -> Operator.EQUAL.test(subject, test));
        // A chain of CASEs repeats plain subjects, since lambdas that are nested deeply take long to plan.
        boolean chained = choice.children().stream().anyMatch(part -> part.contains(ExprSql::isCompound));
        if (isCheap(subject)
                || (chained && !subject.contains(node -> isCompound(node) || Functions.isVolatile(node)))) {
            return body.get();
        }
        return letWithin(choice, subject, body);
    }

    /** Evaluates one part of an expression once, before the SQL of the whole. */
    String letWithin(Expr whole, Expr part, Supplier<String> body) {
        List<Expr> values = new ArrayList<>(List.of(part));
        collectJoinedSubqueries(whole, part, values);
        return let(values, body);
    }

    private static boolean isCompound(Expr node) {
        return node instanceof Expr.Case || node instanceof Expr.Subquery;
    }

    /** No lambda may hold one, and DuckDB evaluates it for every row wherever it stands. */
    private static void collectJoinedSubqueries(Expr expr, Expr except, List<Expr> found) {
        if (expr == except) {
            return;
        }
        if (ListQuery.needsJoin(expr)) {
            found.add(expr);
        } else {
            expr.children().forEach(child -> collectJoinedSubqueries(child, except, found));
        }
    }

    private String branches(Expr.Case choice, Function<Expr, Expr> test) {
        StringBuilder text = new StringBuilder("CASE");
        for (Expr.Case.When when : choice.branches()) {
            text.append(" WHEN " + conditions.test(test.apply(when.test())) + " THEN " + sql(when.result()));
        }
        return text + " ELSE " + sql(choice.otherwise()) + " END";
    }

    /** Whether writing it many times costs little and gives the same value. */
    boolean isCheap(Expr expr) {
        return expr instanceof PlanColumn
                || expr instanceof Expr.Literal
                || variables.containsKey(expr)
                || (expr instanceof Expr.Field field && isCheap(field.struct()));
    }

    /** Evaluates each value once, before the body, in which those very nodes are variables. */
    String let(List<Expr> values, Supplier<String> body) {
        if (values.isEmpty()) {
            return body.get();
        }
        String arguments = list(values);
        Map<Expr, String> outer = new IdentityHashMap<>(variables);
        List<String> names = new ArrayList<>();
        for (Expr value : values) {
            String name = scope.freshName();
            names.add(name);
            variables.put(value, name);
        }
        String sql = "invoke(lambda " + String.join(", ", names) + ": " + body.get() + ", " + arguments + ")";
        variables.clear();
        variables.putAll(outer);
        return sql;
    }
}
