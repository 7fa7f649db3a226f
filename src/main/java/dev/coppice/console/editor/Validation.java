package dev.coppice.console.editor;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Position;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Formats;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.Report;
import dev.coppice.sql.editor.PastedText;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the validator says of the text that an editor would run.
 *
 * @param provisional whether a table that it reads is still being generated
 * @param mended the text with its pasted punctuation straightened, where that would change it
 */
record Validation(
        Kind kind,
        String message,
        @Nullable Position position,
        boolean scans,
        boolean provisional,
        @Nullable String mended) {

    enum Kind {
        EMPTY,
        VALID,
        INVALID
    }

    static Validation of(QueryRequest request, Supplier<Outcome> dryRun, Predicate<TableId> isPending) {
        String sql = request.sql();
        if (sql.isBlank()) {
            return new Validation(
                    Kind.EMPTY, "Type a query to see how much it will process.", null, false, false, null);
        }
        try {
            Outcome outcome = dryRun.get();
            Report report = outcome.report();
            Long limit = request.maximumBytesBilled();
            boolean isOver = limit != null && report.figures().bytesBilled() > limit;
            boolean isCached = outcome.rows() != null;
            return new Validation(
                    isOver && !isCached ? Kind.INVALID : Kind.VALID,
                    describe(report, isOver ? limit : null, isCached),
                    null,
                    !report.referencedTables().isEmpty() && outcome.pruning() != null,
                    report.referencedTables().stream().anyMatch(isPending),
                    null);
        } catch (CoppiceException error) {
            String mended = PastedText.mend(sql);
            return new Validation(
                    Kind.INVALID,
                    error.getMessage(),
                    error.position(),
                    false,
                    false,
                    mended.equals(sql) ? null : mended);
        }
    }

    private static String describe(Report report, @Nullable Long exceededLimit, boolean isCached) {
        String subject = report.statementType().equals("SCRIPT") ? "script" : "query";
        String processed = Formats.bytes(report.figures().bytesProcessed());
        String estimate = exceededLimit == null
                ? "This %s will process %s when run.".formatted(subject, processed)
                : "This %s would process %s and be billed for %s, which exceeds this tab's maximum bytes billed of %s."
                        .formatted(
                                subject,
                                processed,
                                Formats.bytes(report.figures().bytesBilled()),
                                Formats.bytes(exceededLimit));
        if (exceededLimit != null && isCached) {
            estimate =
                    "This query will come from the cache, for free. Otherwise it would process %s, and be over this tab's maximum bytes billed."
                            .formatted(processed);
        }
        return String.join(" ", estimate, String.join(" ", report.notes())).strip();
    }
}
