package dev.coppice.engine.spark.sql;

import com.google.common.base.Throwables;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.engine.render.CarriedFailures;
import dev.coppice.engine.render.SubqueryForms;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells what a failure on Spark means for the query. Nothing of Spark's own text is passed on. */
public final class SparkErrors {
    private static final Logger LOG = LoggerFactory.getLogger(SparkErrors.class);

    private record Limit(Pattern message, String reason) {}

    private static final String UNPLANNED = "Spark cannot plan a query of this form";

    private static final List<Limit> LIMITS = List.of(
            limit(Pattern.quote(JavaCall.TOO_LARGE), JavaCall.TOO_LARGE),
            limit(
                    "Overflow in sum of decimals|^\\[NUMERIC_VALUE_OUT_OF_RANGE",
                    "A running total needs more than Spark's 38 digits"),
            // The standard's class of errors in data. The SQL leaves every error of BigQuery's to Java.
            limit("SQLSTATE: 22", "Spark cannot work out one of the query's values"),
            limit("^\\[UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "Spark cannot plan a subquery of this form"),
            limit("^\\[(INTERNAL_ERROR\\]|PLAN_VALIDATION_FAILED|UNSUPPORTED_)|StackOverflowError", UNPLANNED));

    private SparkErrors() {}

    /** The error in BigQuery's words, if the query is at fault and would fail on any engine. */
    public static Optional<CoppiceException> translate(Throwable failure) {
        return messages(failure)
                .map(message -> message.contains("[SCALAR_SUBQUERY_TOO_MANY_ROWS]")
                        ? Optional.of(
                                new CoppiceException(Reason.INVALID_QUERY, SubqueryForms.TOO_MANY_ROWS, null, failure))
                        : CarriedFailures.unwrap(message, failure))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** Why the query should run embedded instead, if it met a limit that is Spark's own. */
    public static Optional<String> refusal(Throwable failure) {
        if (translate(failure).isPresent()) {
            return Optional.empty();
        }
        LOG.debug("Spark failed", failure);
        boolean rejected =
                failure instanceof AnalysisException analysis && !"PATH_NOT_FOUND".equals(analysis.getCondition());
        return LIMITS.stream()
                .filter(limit -> messages(failure).anyMatch(limit.message.asPredicate()))
                .map(Limit::reason)
                .findFirst()
                .or(() -> rejected ? Optional.of(UNPLANNED) : Optional.empty());
    }

    private static Limit limit(String message, String reason) {
        return new Limit(Pattern.compile(message), reason);
    }

    private static Stream<String> messages(Throwable failure) {
        return Throwables.getCausalChain(failure).stream().map(cause -> String.valueOf(cause.getMessage()));
    }
}
