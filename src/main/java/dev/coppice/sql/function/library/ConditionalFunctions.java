package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;

/** Each of these evaluates an argument only if it needs it. */
final class ConditionalFunctions extends Family {
    /** TRY gives NULL for an error, which a struct around the value tells from the value NULL. */
    private static final String ATTEMPT = "TRY(struct_pack(v := $1))";

    ConditionalFunctions() {
        super("Conditional and error handling");
    }

    @Override
    protected void declare() {
        scalar(
                "IF",
                takes(BOOL, T, T)
                        .returns(T)
                        .rewrite(
                                (call, context) -> Expr.Case.of(call.argument(0), call.argument(1), call.argument(2))));
        scalar("COALESCE", takes(T, T.repeated()).returns(T).portable("coalesce($*)"))
                .with(
                        Trait.NEVER_FAILS,
                        Trait.NEVER_COMPARES,
                        Trait.KEEPS_MAGNITUDE,
                        Transform.REPLACE_NULL,
                        ValueGrowth.PICKS);
        scalar("IFNULL", takes(T, T).returns(T).portable("coalesce($1, $2)"))
                .with(
                        Trait.NEVER_FAILS,
                        Trait.NEVER_COMPARES,
                        Trait.KEEPS_MAGNITUDE,
                        Transform.REPLACE_NULL,
                        ValueGrowth.PICKS);
        scalar(
                        "NULLIF",
                        takes(T, T)
                                .returns(T)
                                .checking(Comparisons.requiring("NULLIF", Comparisons::hasEquality))
                                .portableTemplate(call -> Template.of(
                                        "CASE WHEN $x1 THEN NULL ELSE $1 END",
                                        Operator.EQUAL.test(call.argument(0), call.argument(1)))))
                .with(Trait.NEVER_FAILS, ValueGrowth.PICKS);
        scalar(
                        "IFERROR",
                        takes(T, T)
                                .returns(T)
                                .sql("struct_extract(coalesce(" + ATTEMPT + ", struct_pack(v := $2)), 'v')"))
                .with(Trait.CATCHES_ERRORS, ValueGrowth.PICKS);
        scalar("ISERROR", takes(ANY).returns(BOOL).sql(ATTEMPT + " IS NULL"))
                .with(Trait.CATCHES_ERRORS, ValueGrowth.PICKS);
        scalar("NULLIFERROR", takes(T).returns(T).sql("TRY($1)")).with(Trait.CATCHES_ERRORS, ValueGrowth.PICKS);
        scalar("GREATEST", extreme("GREATEST", "greatest"));
        scalar("LEAST", extreme("LEAST", "least"));
    }

    /** The engines pass over NULL, and take NaN for the greatest. On BigQuery either one is the result. */
    private static Overload<?> extreme(String name, String plain) {
        return takes(T, T.repeated())
                .returns(T)
                .checking(Comparisons.requiring(name, Type::isOrderable))
                .portable(call -> call.arguments().size() == 1
                        ? "$1"
                        : "CASE WHEN " + call.marks(1, " IS NULL OR ") + " IS NULL THEN NULL"
                                + (call.type() == ScalarType.FLOAT64
                                        ? " WHEN isnan(greatest($*)) THEN 'nan'::DOUBLE"
                                        : "")
                                + " ELSE " + plain + "($*) END");
    }
}
