package dev.coppice.workspace;

import dev.coppice.common.id.ProjectId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One editor of the console.
 *
 * @param revision of the text; the browser raises it with every edit
 * @param savedQuery the id of the saved query that it edits
 * @param lastRun the job whose results it shows
 */
public record EditorTab(
        String id,
        String title,
        Instant created,
        String sql,
        long revision,
        QuerySettings settings,
        @Nullable String savedQuery,
        @Nullable Run lastRun,
        @Nullable Instant closed) {

    public record Run(ProjectId project, String job) {}

    public boolean isOpen() {
        return closed == null;
    }

    /** With this text, unless it has a later one. */
    public EditorTab edited(String text, long textRevision) {
        return textRevision <= revision
                ? this
                : new EditorTab(id, title, created, text, textRevision, settings, savedQuery, lastRun, closed);
    }

    public EditorTab savedAs(SavedQuery query) {
        return new EditorTab(id, query.name(), created, sql, revision, settings, query.id(), lastRun, closed);
    }

    public EditorTab showing(Run run) {
        return new EditorTab(id, title, created, sql, revision, settings, savedQuery, run, closed);
    }

    EditorTab withSettings(QuerySettings changed) {
        return new EditorTab(id, title, created, sql, revision, changed, savedQuery, lastRun, closed);
    }

    EditorTab withClosed(@Nullable Instant moment) {
        return new EditorTab(id, title, created, sql, revision, settings, savedQuery, lastRun, moment);
    }
}
