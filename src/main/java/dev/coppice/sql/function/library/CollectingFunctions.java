package dev.coppice.sql.function.library;

import static dev.coppice.sql.function.library.AggregateFunctions.isPresent;
import static dev.coppice.sql.function.library.AggregateFunctions.list;
import static dev.coppice.sql.function.library.AggregateFunctions.modifiers;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.ScalarType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The aggregates that put their values side by side, in an order and up to a limit. */
final class CollectingFunctions extends Family {
    CollectingFunctions() {
        super("Aggregates that collect");
    }

    @Override
    protected void declare() {
        aggregate(
                        "ARRAY_AGG",
                        takes(T).returns(arrayOf(T))
                                .checking(CollectingFunctions::refuseArrays)
                                .template(call -> Template.of(limited(call)).over(collect(call, ignoresNulls(call))))
                                .sparkTemplate(call -> onSpark(call, ignoresNulls(call), "$x1")))
                .with(
                        Trait.ALLOWS_DISTINCT,
                        Trait.ALLOWS_NULL_HANDLING,
                        Trait.ALLOWS_ORDER_AND_LIMIT,
                        Trait.RESPECTS_NULLS,
                        Trait.NEVER_COMPARES);
        aggregate(
                        "ARRAY_CONCAT_AGG",
                        takes(arrayOf(T))
                                .returns(arrayOf(T))
                                .template(call -> Template.of("flatten(" + limited(call) + ")")
                                        .over(collect(call, true)))
                                .sparkTemplate(call -> onSpark(call, true, "flatten($x1)")))
                .with(Trait.ALLOWS_ORDER_AND_LIMIT, Trait.NEVER_COMPARES);
        aggregate(
                        "STRING_AGG",
                        takes(STRING, STRING.constant().orElse(","))
                                .returns(STRING)
                                .template(CollectingFunctions::joinStrings)
                                .sparkTemplate(CollectingFunctions::joinOnSpark),
                        takes(BYTES, BYTES.constant().orElse(Bytes.utf8(",")))
                                .returns(BYTES)
                                .template(call -> Template.of(
                                                "unhex(list_aggregate(list_transform(" + limited(call)
                                                        + ", lambda b: hex(b)), 'string_agg', hex($x1)))",
                                                call.argument(1))
                                        .over(collect(call, true)))
                                .sparkTemplate(CollectingFunctions::joinOnSpark))
                .with(Trait.ALLOWS_DISTINCT, Trait.ALLOWS_ORDER_AND_LIMIT);
    }

    private static void refuseArrays(BoundCall call) {
        if (call.argumentType(0) instanceof ArrayType) {
            throw CoppiceException.invalidQuery("Cannot construct array with element type "
                    + call.argumentType(0).sql() + " because nested arrays are not supported");
        }
    }

    private static Fold collect(BoundCall call, boolean skipsNulls) {
        Fold all = list(call.argument(0)).inOrder(modifiers(call).order());
        return skipsNulls ? all.where(isPresent(call.argument(0))) : all;
    }

    /** The list of the first fold, cut to the call's LIMIT. */
    private static String limited(BoundCall call) {
        Long limit = modifiers(call).limit();
        if (limit == null) {
            return "$1";
        }
        return limit == 0 ? "CASE WHEN false THEN $1 END" : "list_slice($1, 1, " + limit + ")";
    }

    private static Template joinStrings(BoundCall call) {
        if (modifiers(call).limit() != null) {
            return Template.of("list_aggregate(" + limited(call) + ", 'string_agg', $x1)", call.argument(1))
                    .over(collect(call, true));
        }
        return Fold.of("string_agg", ScalarType.STRING, call.arguments())
                .inOrder(modifiers(call).order())
                .alone();
    }

    private static boolean ignoresNulls(BoundCall call) {
        return modifiers(call).nulls() == AggregateCall.Nulls.IGNORE;
    }

    /** A template whose extra is the list of the call's values. */
    private static Template onSpark(BoundCall call, boolean skipsNulls, String text) {
        Fold all = collect(call, skipsNulls);
        return Template.of(text, cut(all.result(), modifiers(call).limit())).over(all);
    }

    private static Template joinOnSpark(BoundCall call) {
        Fold all = collect(call, true);
        return Template.of(Functions.call(
                        "ARRAY_TO_STRING", cut(all.result(), modifiers(call).limit()), call.argument(1)))
                .over(all);
    }

    private static Expr cut(Expr list, @Nullable Long limit) {
        if (limit == null) {
            return list;
        }
        return limit == 0
                ? Expr.Literal.nullOf(list.type())
                : new Expr.Call(
                        "ARRAY_SLICE", List.of(list, Expr.Literal.of(0), Expr.Literal.of(limit - 1)), list.type());
    }
}
