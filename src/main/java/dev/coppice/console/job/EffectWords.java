package dev.coppice.console.job;

import dev.coppice.common.Names;
import dev.coppice.console.Formats;
import dev.coppice.history.Effect;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import dev.coppice.history.Report;
import dev.coppice.history.RowCounts;
import dev.coppice.history.Transferred;

/** Words what a finished job did, and claims nothing that was skipped or rolled back. */
final class EffectWords {
    private EffectWords() {}

    static String of(JobRecord job) {
        Report report = job.report();
        Effect effect = report.effect();
        Transferred moved = report.transferred();
        if (moved != null
                && (effect == null
                        || report.statementType().equals("EXPORT_DATA")
                        || job.submission().type() == JobType.EXTRACT)) {
            return "Exported " + Formats.count(moved.rows(), "row") + " to " + Formats.count(moved.files(), "file")
                    + ".";
        }
        if (effect == null) {
            return switch (report.statementType()) {
                case "BEGIN_TRANSACTION" -> "This statement began a transaction.";
                case "COMMIT_TRANSACTION" -> "This statement committed the transaction.";
                case "ROLLBACK_TRANSACTION" -> "The transaction was rolled back.";
                default -> "This statement succeeded.";
            };
        }
        if (effect.transaction() == Effect.TransactionState.ROLLED_BACK) {
            return "This statement's transaction was rolled back, so it changed nothing in " + nameOf(effect) + ".";
        }
        String done = moved == null
                ? "This statement " + change(report, effect)
                : "Wrote " + Formats.count(moved.rows(), "row") + " to " + nameOf(effect);
        if (effect.transaction() == Effect.TransactionState.UNKNOWN) {
            return done + ", which holds only if its transaction was committed before the server stopped.";
        }
        return done
                + (effect.transaction() == Effect.TransactionState.OPEN
                        ? ", which holds only if its transaction is committed."
                        : ".");
    }

    private static String change(Report report, Effect effect) {
        String type = report.statementType();
        String named = kindOf(effect, type) + " named " + nameOf(effect);
        return switch (effect.operation()) {
            case CREATE -> (type.startsWith("UNDROP") ? "restored the " : "created a new ") + named;
            case REPLACE -> "replaced the " + named;
            case ALTER -> (type.startsWith("ALTER") ? "altered the " : "changed who may use the ") + named;
            case KEEP -> "found nothing to change in the " + named;
            case DROP -> "dropped the " + named;
            case SKIP ->
                "did nothing, since "
                        + (type.startsWith("CREATE") || type.startsWith("UNDROP")
                                ? nameOf(effect) + " already existed"
                                : "there was no " + named);
            case WRITE -> rows(report, effect) + " " + nameOf(effect);
        };
    }

    private static String rows(Report report, Effect effect) {
        RowCounts counts = report.rowCounts();
        if (counts == null) {
            Long written = effect.rows();
            return "wrote " + (written == null ? "its rows" : Formats.count(written, "row")) + " to";
        }
        String type = report.statementType();
        String rows = Formats.count(counts.affected(), "row");
        boolean any = counts.affected() > 0;
        if (any ? counts.affected() == counts.inserted() : type.equals("INSERT")) {
            return "added " + rows + " to";
        }
        boolean removes =
                any ? counts.affected() == counts.deleted() : type.equals("DELETE") || type.startsWith("TRUNCATE");
        return removes ? "removed " + rows + " from" : "modified " + rows + " in";
    }

    private static String nameOf(Effect effect) {
        String path = effect.target().toString();
        return path.substring(path.lastIndexOf('.') + 1);
    }

    private static String kindOf(Effect effect, String statementType) {
        String described = effect.target().describe();
        return statementType.endsWith("_VIEW") ? "view" : Names.fold(described.substring(0, described.indexOf(' ')));
    }
}
