package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class UtilityFunctions extends Family {
    private static final String NO_MESSAGE = "ERROR() was called with NULL";

    /** Unlike CAST, it allows commas before the point, and the sign on either side. */
    private static final Pattern LOOSE_NUMBER =
            Pattern.compile("\\s*+([+-]?+)\\s*+([\\d,]*+(?:\\.\\d*+)?+(?:[eE][+-]?\\d++)?+)\\s*+([+-]?+)\\s*+");

    UtilityFunctions() {
        super("Utilities");
    }

    @Override
    protected void declare() {
        scalar("GENERATE_UUID", takes().returns(STRING).portable("uuid()")).with(Trait.VOLATILE);
        scalar("SESSION_USER", takes().returns(STRING).rewrite((call, context) -> Literal.of(context.user())));
        scalar(
                "TYPEOF",
                takes(ANY)
                        .returns(STRING)
                        .rewrite((call, context) ->
                                Literal.of(call.argumentType(0).sql())));
        scalar(
                        "ERROR",
                        takes(STRING)
                                .returns(ANY)
                                .sql("fail(coalesce($1, '" + NO_MESSAGE + "'))")
                                .javaOverNulls(row -> {
                                    throw CoppiceException.invalidQuery(Objects.toString(row.value(0), NO_MESSAGE));
                                }))
                .with(ValueGrowth.PICKS);
        scalar("PARSE_NUMERIC", takes(STRING).returns(NUMERIC).java(text -> parse(ScalarType.NUMERIC, text)))
                .with(Trait.PARSES_TEXT);
        scalar("PARSE_BIGNUMERIC", takes(STRING).returns(BIGNUMERIC).java(text -> parse(ScalarType.BIGNUMERIC, text)))
                .with(Trait.PARSES_TEXT);
    }

    private static BigDecimal parse(ScalarType type, String text) {
        Matcher number = LOOSE_NUMBER.matcher(text);
        try {
            return Decimals.parse(
                    type,
                    number.matches()
                            ? number.group(1)
                                    + number.group(3)
                                    + number.group(2).replace(",", "")
                            : "");
        } catch (CoppiceException invalid) {
            throw CoppiceException.invalidQuery("Invalid input to PARSE_" + type + ": \"" + text + "\"");
        }
    }
}
