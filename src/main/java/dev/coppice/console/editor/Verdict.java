package dev.coppice.console.editor;

import dev.coppice.console.Formats;
import dev.coppice.job.record.Report;
import dev.coppice.job.result.Outcome;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Position;
import dev.coppice.model.TableId;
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
record Verdict(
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

    static Verdict of(String sql, Supplier<Outcome> dryRun, Predicate<TableId> isPending) {
        if (sql.isBlank()) {
            return new Verdict(Kind.EMPTY, "Type a query to see how much it will process.", null, false, false, null);
        }
        try {
            Outcome outcome = dryRun.get();
            return new Verdict(
                    Kind.VALID,
                    describe(outcome.report()),
                    null,
                    !outcome.report().referencedTables().isEmpty() && outcome.pruning() != null,
                    outcome.report().referencedTables().stream().anyMatch(isPending),
                    null);
        } catch (CoppiceException error) {
            String mended = PastedText.mend(sql);
            return new Verdict(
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
