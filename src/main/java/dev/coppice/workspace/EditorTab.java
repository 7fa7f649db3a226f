package dev.coppice.workspace;

import dev.coppice.catalog.store.Inserts;
import dev.coppice.common.id.ProjectId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Embedded;
import org.springframework.data.repository.ListCrudRepository;

/**
 * Keeps the text, settings and last run of one editor of the console.
 *
 * @param revision of the text; the browser raises it with every edit
 * @param savedQuery the id of the saved query that it edits
 * @param lastRun the job whose results it shows
 */
public record EditorTab(
        @Id String id,
        String owner,
        String title,
        Instant created,
        String sql,
        long revision,
        @Embedded.Empty QuerySettings settings,
        @Nullable String savedQuery,
        @Embedded.Nullable(prefix = "LAST_RUN_") @Nullable Run lastRun,
        @Nullable Instant closed) {

    interface Repository extends ListCrudRepository<EditorTab, String>, Inserts<EditorTab> {
        List<EditorTab> findByOwner(String owner);

        void deleteByOwner(String owner);
    }

    public record Run(ProjectId project, String job) {}

    public boolean isOpen() {
        return closed == null;
    }

    /** With this text, unless it has a later one. */
    public EditorTab edited(String text, long textRevision) {
        return textRevision <= revision
                ? this
                : new EditorTab(id, owner, title, created, text, textRevision, settings, savedQuery, lastRun, closed);
    }

    public EditorTab savedAs(SavedQuery query) {
        return new EditorTab(id, owner, query.name(), created, sql, revision, settings, query.id(), lastRun, closed);
    }

    public EditorTab showing(Run run) {
        return new EditorTab(id, owner, title, created, sql, revision, settings, savedQuery, run, closed);
    }

    EditorTab withSettings(QuerySettings changed) {
        return new EditorTab(id, owner, title, created, sql, revision, changed, savedQuery, lastRun, closed);
    }

    EditorTab withClosed(@Nullable Instant moment) {
        return new EditorTab(id, owner, title, created, sql, revision, settings, savedQuery, lastRun, moment);
    }
}
