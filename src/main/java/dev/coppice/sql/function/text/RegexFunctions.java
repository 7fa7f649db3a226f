package dev.coppice.sql.function.text;

import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.function.ValueTest;
import dev.coppice.sql.plan.Expr.Literal;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * This family matches regular expressions. DuckDB has RE2 too, so it runs any call whose pattern is a valid constant.
 */
public final class RegexFunctions extends TextFamily {
    private static final Parameter<Long> ORDINAL = INT64.orElse(1L);

    public RegexFunctions() {
        super("Regular expressions");
    }

    @Override
    protected void declare() {
        textual(
                        "REGEXP_CONTAINS",
                        text -> takes(text, regex(text)).returns(BOOL).java((whole, regex) -> regex.isIn(whole)),
                        natively((call, regex) -> "regexp_matches($1, $2)"))
                .with(ValueTest.MATCHES_REGEX, ValueGrowth.READS);
        textual(
                        "REGEXP_EXTRACT",
                        text -> takes(text, regex(text), ORDINAL, ORDINAL)
                                .returns(text)
                                .java((whole, regex, position, occurrence) ->
                                        regex.extract(whole, position, occurrence)),
                        natively(RegexFunctions::extractSql))
                .alias("REGEXP_SUBSTR");
        textual(
                        "REGEXP_EXTRACT_ALL",
                        text -> takes(text, regex(text))
                                .returns(arrayOf(text))
                                .java((whole, regex) -> regex.extractAll(whole)),
                        natively((call, regex) -> regex.groups() > 1 || regex.mayMatchNothing()
                                ? "$java"
                                : "list_transform(regexp_extract_all($1, $2, " + regex.groups()
                                        + "), lambda m: coalesce(m, ''))"))
                .with(ValueGrowth.SPLITS_INTO_MATCHES);
        textual(
                "REGEXP_INSTR",
                text -> takes(text, text, ORDINAL, ORDINAL, INT64.orElse(0L))
                        .returns(INT64)
                        .java(row -> Regex.compile(row.get(1, text))
                                .position(row.get(0, text), row.get(2, INT64), row.get(3, INT64), row.get(4, INT64))));
        textual(
                        "REGEXP_REPLACE",
                        text -> takes(text, regex(text), text)
                                .returns(text)
                                .java((whole, regex, replacement) -> regex.replace(whole, replacement)),
                        natively((call, regex) -> call.constant(2, String.class)
                                        .filter(regex::accepts)
                                        .isPresent()
                                ? "regexp_replace($1, $2, $3, 'g')"
                                : "$java"))
                .with(ValueGrowth.REPLACES_MATCHES);
    }

    private static Parameter<Regex> regex(Parameter<String> text) {
        return text.as(source -> Regex.compile(source));
    }

    private static UnaryOperator<Overload<?>> natively(BiFunction<BoundCall, Regex, String> sql) {
        return overload -> overload.sql(call -> call.constant(1, String.class)

                // DuckDB's RE2 is too old for this way to name a group.
                .filter(source -> !source.contains("(?<"))
                .flatMap(Regex::ifValid)
                .map(regex -> sql.apply(call, regex))
                .orElse("$java"));
    }

    /** DuckDB's regexp_extract gives '' for no match, for an unused group and for an empty one alike. */
    private static String extractSql(BoundCall call, Regex regex) {
        String arguments = "($1, $2, " + regex.groups() + ")";
        String first = regex.mayExtractNothing()
                ? "invoke(lambda m: CASE WHEN m <> '' THEN m WHEN regexp_matches($1, $2) THEN regexp_extract_all"
                        + arguments + "[1] END, regexp_extract" + arguments + ")"
                : "nullif(regexp_extract" + arguments + ", '')";
        boolean isFirst =
                call.argument(2).equals(Literal.of(1)) && call.argument(3).equals(Literal.of(1));
        return isFirst && regex.groups() <= 1 ? first : "$java";
    }
}
