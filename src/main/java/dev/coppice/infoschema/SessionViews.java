package dev.coppice.infoschema;

import com.google.common.collect.Comparators;
import dev.coppice.common.id.ProjectId;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobRecord;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import dev.coppice.session.ClientSession;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The views of client sessions. One that has ended is known by the jobs that history has of it. */
final class SessionViews {
    private record Row(String id, ProjectId project, String user, Instant created, Instant lastUsed, boolean active) {
        static Row of(ClientSession live) {
            return new Row(live.id(), live.project(), live.owner().name(), live.created(), live.lastUsed(), true);
        }

        static Row of(String id, JobRecord job) {
            Instant last = Objects.requireNonNullElse(job.ended(), job.created());
            return new Row(id, job.id().project(), job.submission().user(), job.created(), last, false);
        }

        Row spanning(Row other) {
            return new Row(
                    id,
                    project,
                    user,
                    Comparators.min(created, other.created),
                    Comparators.max(lastUsed, other.lastUsed),
                    false);
        }
    }

    private SessionViews() {}

    static List<MetadataView<?>> all(JobHistory history) {
        return Level.views("SESSIONS", (name, level) -> sessions(name, level, history), Level.USER, Level.PROJECT);
    }

    private static MetadataView<Row> sessions(String name, Level level, JobHistory history) {
        return new MetadataView<>(name, Qualifier.REGION, extent -> rows(extent, level, history))
                .when(level != Level.USER, view -> view.needing(Permission.JOBS_LIST_ALL))
                .timestamp("creation_time", Row::created)
                .timestamp("expiration_time", row -> ClientSession.expiry(row.created, row.lastUsed))
                .column("is_active", ScalarType.BOOL, Row::active)
                .timestamp("last_modified_time", Row::lastUsed)
                .text("project_id", Row::project)
                .absent("project_number INT64")
                .text("session_id", Row::id)
                .text("user_email", Row::user);
    }

    private static Stream<Row> rows(Extent extent, Level level, JobHistory history) {
        if (!extent.location().equalsIgnoreCase(Dataset.DEFAULT_LOCATION)) {
            return Stream.empty();
        }
        User user = extent.access().user();
        Map<String, Row> rows = new LinkedHashMap<>();
        history.list(extent.project(), level == Level.USER ? JobFilter.ALL.ofUser(user) : JobFilter.ALL)
                .forEach(job -> {
                    String id = job.submission().sessionId();
                    if (id != null) {
                        rows.merge(id, Row.of(id, job), Row::spanning);
                    }
                });
        extent.session()
                .clientSessions()
                .filter(live ->
                        live.project().equals(extent.project()) && (level != Level.USER || live.isOwnedBy(user)))
                .forEach(live -> rows.put(live.id(), Row.of(live)));
        return rows.values().stream();
    }
}
