package dev.coppice.engine.render;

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
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes expressions. Each has exactly the type that the {@link Dialect} gives, and needs no parentheses around it. */
public abstract class ExprSql {
    private final RenderScope scope;
    private final Dialect syntax;
    private final Function<Rel, SelectBuilder> plans;
    private final ListQuery lists;

    /** The nodes that an enclosing {@link #let} has evaluated, and their variables. */
    private final IdentityHashMap<Expr, String> variables = new IdentityHashMap<>();

    protected ExprSql(RenderScope scope, Dialect syntax, Function<Rel, SelectBuilder> plans) {
        this.scope = scope;
        this.syntax = syntax;
        this.plans = plans;
        this.lists = new ListQuery(this);
    }

    public abstract ConditionSql conditions();

    /** Fills in a call's template. */
    protected abstract String apply(BoundCall call, Marks marks);

    /** An IN subquery that the engine answers with a join. */
    protected abstract String in(Expr.Subquery in);

    /** The aggregate that makes an array of values in this order, which is empty where there are none. */
    protected abstract String collect(String value, List<OrderKey> order);

    /** A key of ORDER BY. */
    protected abstract String sortTerm(Expr value);

    RenderScope scope() {
        return scope;
    }

    Dialect syntax() {
        return syntax;
    }

    public String sql(Expr expr) {
        String variable = variables.get(expr);
        if (variable != null) {
            return variable;
        } else if (expr instanceof PlanColumn column) {
            return scope.sqlOf(column);
        } else if (expr instanceof Expr.Literal literal) {
            return syntax.literal(literal.type(), literal.value());
        } else if (expr instanceof Expr.Call call) {
            return call(call);
        } else if (expr instanceof Expr.Cast cast) {
            return sql(cast.operand().type().isEquivalentTo(cast.type()) ? cast.operand() : Casts.asCall(cast));
        } else if (expr instanceof Expr.Case choice) {
            return choice(choice);
        } else if (expr instanceof Expr.MakeArray array) {
            return array.elements().isEmpty()
                    ? syntax.literal(array.type(), List.of())
                    : syntax.array(each(array.elements()));
        } else if (expr instanceof Expr.MakeStruct struct) {
            return syntax.struct(each(struct.fields()));
        } else if (expr instanceof Expr.Field field) {
            return syntax.field(sql(field.struct()), field.index());
        }
        return subquery((Expr.Subquery) expr);
    }

    protected String call(Expr.Call call) {
        if (call.is(Operator.IN_ARRAY)
                && call.argument(1) instanceof Expr.Subquery array
                && !isCheap(array)
                && needsJoin(array)
                && !SubqueryForms.isCorrelated(array.plan())) {
            return inWholeTable(call.argument(0), array);
        }
        BoundCall bound = Functions.bind(call);
        return apply(bound, new Marks(syntax.template(bound), bound.arguments()));
    }

    /** The array of a whole table is better hashed than searched for each row. */
    private String inWholeTable(Expr value, Expr.Subquery array) {
        PlanColumn element = PlanColumn.fresh("", value.type());
        Rel elements = new Rel.Unnest(Rel.Values.ONE_ROW, array, element, null, Expr.Literal.TRUE, false);
        return sql(new Expr.Subquery(Expr.Subquery.Kind.IN, elements, value));
    }

    /** Whether this is a subquery that cannot be written as functions of lists. */
    public boolean needsJoin(Expr expr) {
        return lists.needsJoin(expr);
    }

    private String subquery(Expr.Subquery subquery) {
        if (!needsJoin(subquery)) {
            return lists.sql(subquery);
        }
        Rel plan = subquery.plan();
        return switch (subquery.kind()) {
            case SCALAR -> rows(plan);
            case EXISTS -> "(EXISTS " + rows(plan) + ")";
            case ARRAY -> scope.inSubquery(() -> array(plan));
            case IN -> in(subquery);
        };
    }

    /** IN or NOT IN. The engines take NULL fields for equal, so structs are compared field by field. */
    public String membership(Expr.Subquery in, String keyword) {
        Expr operand = Objects.requireNonNull(in.operand());
        PlanColumn candidate = in.plan().columns().get(0);
        List<Expr> leaves = Comparisons.leaves(candidate);
        Rel candidates = SubqueryForms.withoutNaNs(in.plan());
        if (!(candidate.type() instanceof StructType) || leaves.isEmpty()) {
            return "(" + sql(operand) + " " + keyword + " " + rows(candidates) + ")";
        }
        Rel fields = new Rel.Project(
                candidates, leaves.stream().map(leaf -> Assignment.of("", leaf)).toList());
        return "((" + list(Comparisons.leaves(operand)) + ") " + keyword + " " + rows(fields) + ")";
    }

    private String rows(Rel plan) {
        return scope.inSubquery(() -> "(" + plans.apply(plan).inAnyOrder() + ")");
    }

    private String array(Rel plan) {
        PlanColumn element = plan.columns().get(0);
        SelectBuilder rows = plans.apply(plan).nest();
        scope.define(element, collect(scope.sqlOf(element), rows.order()));
        return "(" + rows.compute(List.of(element)).inAnyOrder() + ")";
    }

    public List<String> each(List<? extends Expr> items) {
        return items.stream().map(this::sql).toList();
    }

    public String list(List<? extends Expr> items) {
        return String.join(", ", each(items));
    }

    /** An aggregate or analytic call, from the results of its folds. */
    String finish(BoundCall call, Template template) {
        Stream<Expr> results = template.folds().stream().map(fold -> fold.result());
        return apply(
                call,
                new Marks(
                        template,
                        Stream.concat(results, template.extras().stream()).toList()));
    }

    /** A list with its repeats left out, in order. */
    public String distinct(String list, Type element) {
        PlanColumn array = PlanColumn.fresh("", new ArrayType(element));
        scope.define(array, list);
        return sql(Comparisons.distinctElements(array));
    }

    /** Defines the columns, all from what the scope held before. */
    public List<PlanColumn> assign(List<Assignment> assignments) {
        List<Consumer<PlanColumn>> definitions =
                assignments.stream().map(each -> definition(each.value())).toList();
        for (int i = 0; i < definitions.size(); i++) {
            definitions.get(i).accept(assignments.get(i).column());
        }
        return assignments.stream().map(Assignment::column).toList();
    }

    private Consumer<PlanColumn> definition(Expr value) {
        if (value instanceof PlanColumn source && !isBound(source)) {
            return scope.copyOf(source);
        }
        String sql = sql(value);
        return column -> scope.define(column, sql);
    }

    /** Adds the values to the rows as new columns with plain names. */
    public List<PlanColumn> append(SelectBuilder rows, List<Expr> values) {
        rows.readable();
        List<PlanColumn> added =
                assign(values.stream().map(value -> Assignment.of("", value)).toList());
        rows.add(added).nest();
        return added;
    }

    /** The engines sort NaN highest and BigQuery lowest, which is where the negated numbers have it in reverse order. */
    public List<OrderKey> order(List<SortKey> keys) {
        return keys.stream()
                .map(key -> key.value().type() == ScalarType.FLOAT64
                        ? new OrderKey("(- " + sql(key.value()) + ")", !key.descending(), key.nullsFirst())
                        : new OrderKey(sortTerm(key.value()), key.descending(), key.nullsFirst()))
                .toList();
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
    public String letWithin(Expr whole, Expr part, Supplier<String> body) {
        List<Expr> values = new ArrayList<>(List.of(part));
        collectJoinedSubqueries(whole, part, values);
        return let(values, body);
    }

    private static boolean isCompound(Expr node) {
        return node instanceof Expr.Case || node instanceof Expr.Subquery;
    }

    /** No lambda may hold one, and the engine evaluates it for every row wherever it stands. */
    private void collectJoinedSubqueries(Expr expr, Expr except, List<Expr> found) {
        if (expr == except) {
            return;
        }
        if (needsJoin(expr)) {
            found.add(expr);
        } else {
            expr.children().forEach(child -> collectJoinedSubqueries(child, except, found));
        }
    }

    private String branches(Expr.Case choice, Function<Expr, Expr> test) {
        StringBuilder text = new StringBuilder("CASE");
        for (Expr.Case.When when : choice.branches()) {
            text.append(" WHEN " + conditions().test(test.apply(when.test())) + " THEN " + sql(when.result()));
        }
        return text + " ELSE " + sql(choice.otherwise()) + " END";
    }

    /** Whether an enclosing {@link #let} has evaluated it. */
    protected boolean isBound(Expr expr) {
        return variables.containsKey(expr);
    }

    /** Whether writing it many times costs little and gives the same value. */
    public boolean isCheap(Expr expr) {
        return expr instanceof PlanColumn
                || expr instanceof Expr.Literal
                || variables.containsKey(expr)
                || (expr instanceof Expr.Field field && isCheap(field.struct()));
    }

    /** Evaluates each value once, before the body, in which those very nodes are variables. */
    public String let(List<Expr> values, Supplier<String> body) {
        if (values.isEmpty()) {
            return body.get();
        }
        List<String> arguments = each(values);
        Map<Expr, String> outer = new IdentityHashMap<>(variables);
        List<String> names = new ArrayList<>();
        for (Expr value : values) {
            String name = scope.freshName();
            names.add(name);
            variables.put(value, name);
        }
        String sql = syntax.invoke(names, body.get(), arguments);
        variables.clear();
        variables.putAll(outer);
        return sql;
    }
}
