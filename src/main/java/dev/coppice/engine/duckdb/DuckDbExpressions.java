package dev.coppice.engine.duckdb;

import dev.coppice.engine.duckdb.internal.DuckDbTypes;
import dev.coppice.engine.render.ConditionSql;
import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.Marks;
import dev.coppice.engine.render.OrderKey;
import dev.coppice.engine.render.RenderScope;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.engine.render.SubqueryForms;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.function.library.UnitFunctions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** What is DuckDB's own in writing expressions. */
final class DuckDbExpressions extends ExprSql {
    private static final int LONG_CHAIN = 24;

    private final RenderScope scope;
    private final JavaCalls calls;
    private final DuckDbConditions conditions;
    private final GuardSql sizes;
    private final LongChoices choices;
    private boolean inLongChain;

    DuckDbExpressions(RenderScope scope, JavaCalls calls, Guards guards, Function<Rel, SelectBuilder> plans) {
        super(scope, DuckDbSyntax.INSTANCE, plans);
        this.scope = scope;
        this.calls = calls;
        this.choices = new LongChoices(scope, this, calls);
        this.conditions = new DuckDbConditions(scope, this, choices);
        this.sizes = new GuardSql(guards, scope, this, calls);
    }

    @Override
    public String sql(Expr expr) {
        if (isBound(expr)) {
            return super.sql(expr);
        }
        String fromJava = LongLists.sql(expr, calls).or(() -> choices.sql(expr)).orElse(null);
        if (fromJava != null) {
            return fromJava;
        }
        return sizes.covers(expr) ? sizes.sql(expr) : super.sql(expr);
    }

    @Override
    public ConditionSql conditions() {
        return conditions;
    }

    @Override
    protected String call(Expr.Call call) {
        if (UnitFunctions.isCount(call) && call.argument(0) instanceof PlanColumn column && !isBound(column)) {
            // A decimal of any width will do.
            PlanColumn held = PlanColumn.fresh("", column.type());
            scope.define(held, scope.heldSqlOf(column));
            return super.call(new Expr.Call(call.function(), List.of(held, call.argument(1)), call.type()));
        }
        if (Functions.is(call, Trait.CATCHES_ERRORS)) {
            return sizes.catching(call, () -> guarded(call));
        }
        return startsLongChain(call) ? longChain(call) : guarded(call);
    }

    private String guarded(Expr.Call call) {
        return conditions.needsGuards(call) ? conditions.value(call) : super.call(call);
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
            String sql = guarded(call);
            inLongChain = false;
            return sql;
        });
    }

    @Override
    protected String apply(BoundCall call, Marks marks) {
        // A Java body catches its own errors, which is much faster than TRY's second pass, one row at a time.
        boolean tries = call.safe() && !marks.isJava() && !call.function().is(SqlFunction.Trait.VOLATILE);
        // An argument goes first if it would be written twice, could not stand in a lambda, or would have its errors
        // hidden.
        boolean always = tries || marks.template().text().contains("lambda");
        return let(marks.written(always ? 0 : 2, argument -> !isCheap(argument)), () -> {
            String sql = marks.fill(call.type(), this, () -> calls.sql(call, marks.arguments(), this::sql));
            return tries ? "TRY(" + sql + ")" : sql;
        });
    }

    @Override
    protected String in(Expr.Subquery in) {
        // DuckDB has no correlated IN of several columns.
        return Objects.requireNonNull(in.operand()).type() instanceof StructType
                        && SubqueryForms.isCorrelated(in.plan())
                ? sql(SubqueryForms.inArray(in))
                : membership(in, "IN");
    }

    @Override
    protected String collect(String value, List<OrderKey> order) {
        return "coalesce(list(" + value + OrderKey.clause(order) + "), [])";
    }

    /** ORDER BY refuses a bare constant. */
    @Override
    protected String sortTerm(Expr value) {
        return value instanceof Expr.Literal ? sql(value) + "::" + DuckDbTypes.name(value.type()) : sql(value);
    }
}
