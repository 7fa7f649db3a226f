package dev.coppice.workspace;

import dev.coppice.catalog.store.Inserts;
import dev.coppice.common.id.ProjectId;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Embedded;
import org.springframework.data.repository.ListCrudRepository;

/**
 * Keeps the text, settings and last run of one editor of the console.
 *
 * @param writer with the revision, that of the {@link WindowText} which gave the text
 * @param lastRun the job whose results it shows
 * @param sessionId the client session that its runs are in, which may have ended since
 */
public record EditorTab(
        @Id String id,
        String owner,
        String title,
        Instant created,
        String sql,
        @Nullable String writer,
        long revision,
        @Embedded.Empty QuerySettings settings,
        @Embedded.Nullable(prefix = "SAVED_") @Nullable Saved saved,
        @Embedded.Nullable(prefix = "LAST_RUN_") @Nullable Run lastRun,
        @Nullable Instant closed,
        @Nullable String sessionId) {

    interface Repository extends ListCrudRepository<EditorTab, String>, Inserts<EditorTab> {
        List<EditorTab> findByOwner(String owner);

        void deleteByOwner(String owner);
    }

    /**
     * The saved query that a tab edits.
     *
     * @param version the one that its text began from; null in a tab of format 2, until it is shown
     */
    public record Saved(String query, @Nullable String version) {
        static Saved of(SavedQuery query) {
            return new Saved(query.id(), query.version());
        }
    }

    public record Run(ProjectId project, String job) {}

    public boolean isOpen() {
        return closed == null;
    }

    /** Whether it has edits to a saved query that are not saved. */
    public boolean isUnsaved() {
        return saved != null && saved.version != null && !saved.version.equals(SavedQuery.versionOf(sql));
    }

    public boolean holds(String text) {
        return SavedQuery.versionOf(sql).equals(SavedQuery.versionOf(text));
    }

    /** Changes whenever the text is written. */
    public String stamp() {
        return writer + " " + revision;
    }

    /** Whether a window may write its text here: it wrote last, or knows the tab as it is now. */
    boolean accepts(WindowText text) {
        Saved known = text.saved();
        boolean knowsQuery = saved == null || (known != null && known.query.equals(saved.query));
        return text.writer().equals(writer) || (text.base().equals(stamp()) && knowsQuery);
    }

    /** Open and with this text, unless it has a later one from the same window. */
    EditorTab edited(WindowText text) {
        return text.writer().equals(writer) && text.revision() <= revision
                ? this
                : withText(text.sql(), text.writer(), text.revision()).withClosed(null);
    }

    /** With a saved query's present name, and with its present text too unless that would lose edits. */
    EditorTab following(SavedQuery query) {
        if (saved == null || saved.version == null || holds(query.sql())) {
            return savedAs(query);
        }
        return isUnsaved()
                ? withSaved(query.name(), saved)
                : withText(query.sql(), UUID.randomUUID().toString(), 0).savedAs(query);
    }

    public EditorTab savedAs(SavedQuery query) {
        return withSaved(query.name(), Saved.of(query));
    }

    public EditorTab showing(Run run) {
        return new EditorTab(id, owner, title, created, sql, writer, revision, settings, saved, run, closed, sessionId);
    }

    public EditorTab inSession(@Nullable String session) {
        return new EditorTab(
                id, owner, title, created, sql, writer, revision, settings, saved, lastRun, closed, session);
    }

    EditorTab withSaved(String name, @Nullable Saved query) {
        return new EditorTab(
                id, owner, name, created, sql, writer, revision, settings, query, lastRun, closed, sessionId);
    }

    EditorTab withSettings(QuerySettings changed) {
        return new EditorTab(
                id, owner, title, created, sql, writer, revision, changed, saved, lastRun, closed, sessionId);
    }

    EditorTab withClosed(@Nullable Instant moment) {
        return new EditorTab(
                id, owner, title, created, sql, writer, revision, settings, saved, lastRun, moment, sessionId);
    }

    private EditorTab withText(String text, String window, long count) {
        return new EditorTab(
                id, owner, title, created, text, window, count, settings, saved, lastRun, closed, sessionId);
    }
}
