package dev.coppice.engine.spark.sql;

import com.google.common.base.Throwables;
import dev.coppice.engine.render.CarriedFailures;
import dev.coppice.engine.render.Subqueries;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Reason;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells what a failure on Spark means for the query. Nothing of Spark's own text is passed on. */
public final class SparkErrors {
    private static final Logger LOG = LoggerFactory.getLogger(SparkErrors.class);

    /** The SQL guards all its own arithmetic, so these can come only from a total of many rows. */
    private static final Pattern OVERFLOW =
            Pattern.compile("\\[(ARITHMETIC_OVERFLOW|NUMERIC_VALUE_OUT_OF_RANGE)[\\].]");

    private static final Pattern PLANNER_FAULT =
            Pattern.compile("^\\[(INTERNAL_ERROR|PLAN_VALIDATION_FAILED|UNSUPPORTED_)|StackOverflowError");

    private SparkErrors() {}

    /** The error in BigQuery's words, if the query is at fault and would fail on any engine. */
    public static Optional<CoppiceException> translate(Throwable failure) {
        return messages(failure)
                .map(message -> message.contains("[SCALAR_SUBQUERY_TOO_MANY_ROWS]")
                        ? Optional.of(
                                new CoppiceException(Reason.INVALID_QUERY, Subqueries.TOO_MANY_ROWS, null, failure))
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
        if (messages(failure).anyMatch(OVERFLOW.asPredicate())) {
            return Optional.of("A running total needs more than Spark's 38 digits");
        }
        if (messages(failure).anyMatch(message -> message.startsWith("[UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY"))) {
            return Optional.of("Spark cannot plan a subquery of this form");
        }
        boolean unplanned = failure instanceof AnalysisException analysis
                ? !"PATH_NOT_FOUND".equals(analysis.getCondition())
                : messages(failure).anyMatch(PLANNER_FAULT.asPredicate());
        return unplanned ? Optional.of("Spark cannot plan a query of this form") : Optional.empty();
    }

    private static Stream<String> messages(Throwable failure) {
        return Throwables.getCausalChain(failure).stream().map(cause -> String.valueOf(cause.getMessage()));
    }
}
