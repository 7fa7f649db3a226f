package dev.coppice.engine.duckdb;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.engine.duckdb.internal.DuckDbTypes;
import dev.coppice.engine.render.CarriedFailures;
import dev.coppice.engine.render.SubqueryForms;
import dev.coppice.type.Decimals;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns DuckDB's errors into BigQuery's. Nothing of DuckDB's own text is passed on but numbers. */
public final class DuckDbErrors {

    private static final String EXCEEDED = "Resources exceeded during query execution: ";
    private static final String OUT_OF_MEMORY = "The query could not be executed in the allotted memory.";
    private static final Logger LOG = LoggerFactory.getLogger(DuckDbErrors.class);

    private record Rule(Pattern pattern, Reason reason, Function<MatchResult, String> text) {}

    private static final List<Rule> RULES = List.of(
            invalid(
                    "Overflow in \\w+ of INT64 \\((-?\\d+ . -?\\d+)\\)",
                    match -> "Integer Overflow: " + match.group(1)),
            invalid("Overflow in division of (-?\\d+ / -?\\d+)", match -> "Integer Overflow: " + match.group(1)),
            invalid("Overflow in negation|Overflow on abs", match -> "Integer Overflow: -9223372036854775808"),
            invalid(
                    "Overflow in \\w+ of DECIMAL\\(38\\) \\((-?\\d+) ([-+]) (-?\\d+)\\)",
                    match -> "numeric overflow: " + numeric(match.group(1)) + " " + match.group(2) + " "
                            + numeric(match.group(3))),
            invalid("TRY can not be used", match -> "Catching the errors of a subquery or of RAND is not supported"),
            invalid(
                    "Overflow in HUGEINT (addition|multiplication)",
                    match ->
                            "numeric overflow: the running total of SUM or AVG passed 1.7e29; cast its argument to BIGNUMERIC"),
            invalid("Overflow in .*(DECIMAL|HUGEINT|INT128)|to (type )?DECIMAL", match -> "numeric overflow"),
            invalid("out of range for the destination type INT", match -> "Integer Overflow"),
            invalid("Division by zero", match -> "division by zero"),
            invalid("More than one row returned by a subquery", match -> SubqueryForms.TOO_MANY_ROWS),
            invalid("Like pattern must not end with escape", match -> "LIKE pattern ends with a backslash"),
            exceeded("failed to offload data", "The query needs more temporary disk space than its limit allows."),
            exceeded("^Out of Memory", OUT_OF_MEMORY),
            exceeded("(?i)No space left", "The disk is full."),
            exceeded("(?i)expression depth|recursion depth|stack depth|too deep", "The query is too complex."),
            rule("(?i)^INTERRUPT", Reason.STOPPED, "Job execution was cancelled"),
            rule("^Permission Error", Reason.ACCESS_DENIED, "Access Denied: The file is outside the data directory"),
            rule(
                    "^IO Error|^Data Corruption|^TProtocol|^Invalid Error|^Invalid Input Error: .*(?i:parquet|file|decompress)",
                    Reason.INVALID,
                    "Error while reading data: a file is missing or damaged"),
            invalid("^(Out of Range|Conversion) Error", match -> "A value is out of range for its type"),
            invalid("^Invalid Input Error", match -> "A function was given an invalid argument"),
            invalid("^Not implemented Error", match -> "This form of query is not supported"));

    private DuckDbErrors() {}

    private static Rule invalid(String pattern, Function<MatchResult, String> text) {
        return new Rule(Pattern.compile(pattern), Reason.INVALID_QUERY, text);
    }

    private static Rule rule(String pattern, Reason reason, String text) {
        return new Rule(Pattern.compile(pattern), reason, match -> text);
    }

    private static Rule exceeded(String pattern, String text) {
        return rule(pattern, Reason.RESOURCES_EXCEEDED, EXCEEDED + text);
    }

    static CoppiceException resourcesExceeded(String text) {
        return new CoppiceException(Reason.RESOURCES_EXCEEDED, EXCEEDED + text);
    }

    static CoppiceException valuesTooLarge(long limit) {
        return resourcesExceeded(OUT_OF_MEMORY + " Its strings and arrays would take more than the limit of "
                + (limit >> 20) + " MB at once.");
    }

    static CoppiceException outOfMemory() {
        return resourcesExceeded(OUT_OF_MEMORY);
    }

    private static String numeric(String unscaled) {
        return Decimals.format(new BigDecimal(unscaled).movePointLeft(DuckDbTypes.NUMERIC_SCALE));
    }

    /** The failure for users. Its cause is DuckDB's own. */
    public static CoppiceException translate(SQLException failure) {
        LOG.debug("DuckDB failed", failure);
        String message = String.valueOf(failure.getMessage());
        Optional<CoppiceException> own = CarriedFailures.unwrap(message.split("\n\nLINE ", 2)[0], failure);
        if (own.isPresent()) {
            return own.get();
        }
        String firstLine = message.lines().findFirst().orElse("");
        for (Rule rule : RULES) {
            Matcher match = rule.pattern.matcher(firstLine);
            if (match.find()) {
                return new CoppiceException(rule.reason, rule.text.apply(match), null, failure);
            }
        }
        LOG.error("The engine failed in a way that has no translation", failure);
        return CoppiceException.unexpected(failure);
    }
}
