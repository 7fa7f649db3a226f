package dev.coppice.console.editor;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Position;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Formats;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.Report;
import dev.coppice.sql.editor.PastedText;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the validator says of an editor's text.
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

    static Validation of(String sql, Supplier<Outcome> dryRun, Predicate<TableId> isPending) {
        if (sql.isBlank()) {
            return new Validation(
                    Kind.EMPTY, "Type a query to see how much it will process.", null, false, false, null);
        }
        try {
            Outcome outcome = dryRun.get();
            return new Validation(
                    Kind.VALID,
                    describe(outcome.report()),
                    null,
                    !outcome.report().referencedTables().isEmpty() && outcome.pruning() != null,
                    outcome.report().referencedTables().stream().anyMatch(isPending),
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

    private static String describe(Report report) {
        String subject = report.statementType().equals("SCRIPT") ? "script" : "query";
        String estimate = "This " + subject + " will process "
                + Formats.bytes(report.figures().bytesProcessed()) + " when run.";
        return String.join(" ", estimate, String.join(" ", report.notes())).strip();
    }
}
