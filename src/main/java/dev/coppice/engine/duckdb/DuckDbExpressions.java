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
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.function.library.UnitFunctions;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** What is DuckDB's own in writing expressions. */
final class DuckDbExpressions extends ExprSql {
    private static final int LONG_CHAIN = 24;

    private final RenderScope scope;
    private final JavaCalls calls;
    private final DuckDbConditions conditions;
    private final GuardSql sizes;
    private final LongChoices choices;
    private boolean isHidden;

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
        if (takesAnyDecimal(call)) {
            return super.call((Expr.Call) call.mapChildren(this::narrowest));
        }
        Supplier<String> sql = Functions.is(call, Trait.CATCHES_ERRORS)
                ? () -> sizes.catching(call, () -> guarded(call))
                : () -> guarded(call);
        // A lambda might draw a RAND only once.
        return !isHidden && (avertsErrors(call) || isLongChain(call)) && !call.contains(Functions::isVolatile)
                ? hidden(call, sql)
                : sql.get();
    }

    /** Whether it is a count or a comparison, of a NUMERIC column and constants. */
    private boolean takesAnyDecimal(Expr.Call call) {
        return (UnitFunctions.isCount(call) || Operator.compares(call))
                && call.argument(0) instanceof PlanColumn column
                && column.type() == ScalarType.NUMERIC
                && !isBound(column)
                && call.arguments().stream().skip(1).allMatch(Expr.Literal.class::isInstance);
    }

    /** A column as it is held, or a constant with just its own digits, so that DuckDB need widen neither. */
    private Expr narrowest(Expr operand) {
        PlanColumn narrow = PlanColumn.fresh("", operand.type());
        if (operand instanceof PlanColumn column) {
            scope.define(narrow, scope.heldSqlOf(column));
        } else if (operand instanceof Expr.Literal literal && literal.value() instanceof BigDecimal value) {
            BigDecimal least =
                    value.setScale(Math.max(0, value.stripTrailingZeros().scale()));
            int width = Math.max(least.precision(), least.scale());
            scope.define(narrow, "'%s'::DECIMAL(%s,%s)".formatted(least.toPlainString(), width, least.scale()));
        } else {
            return operand;
        }
        return narrow;
    }

    private String guarded(Expr.Call call) {
        return conditions.needsGuards(call) ? conditions.value(call) : super.call(call);
    }

    /** Whether it catches the errors of its arguments, or may pass over one that can fail. */
    private static boolean avertsErrors(Expr.Call call) {
        return Functions.is(call, Trait.CATCHES_ERRORS)
                || (Functions.transformOf(call).equals(Optional.of(Transform.REPLACE_NULL))
                        && !call.arguments().stream().skip(1).allMatch(Traits::isHarmless));
    }

    /** Conditions stay in the open for joins and scans. */
    private static boolean isLongChain(Expr.Call call) {
        return call.type() != ScalarType.BOOL && isDeeperThan(call, LONG_CHAIN);
    }

    private static boolean isDeeperThan(Expr expr, int levels) {
        return levels == 0 || expr.children().stream().anyMatch(child -> isDeeperThan(child, levels - 1));
    }

    /**
     * DuckDB works out repeated parts beforehand, even those under a TRY or a COALESCE, and its search for them takes cubic
     * time on a chain of calls. It does not look inside a lambda.
     */
    private String hidden(Expr.Call call, Supplier<String> body) {
        return letWithin(call, Expr.Literal.of(0), () -> {
            isHidden = true;
            String sql = body.get();
            isHidden = false;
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
        List<Expr> first = marks.written(always ? 0 : 2, argument -> !isCheap(argument));
        // A TRY needs a lambda anyway, to be hidden in.
        return let(tries && first.isEmpty() && !isHidden ? List.of(Expr.Literal.of(0)) : first, () -> {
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
