package dev.coppice.session;

import com.google.common.collect.Comparators;
import dev.coppice.access.Access;
import dev.coppice.access.Need;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableVersion;
import dev.coppice.metadata.TimeDecorator;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the earlier versions of tables that a session reads, and keeps their files for its statement. */
public record TimeTravel(Session session) {

    /** One of the tables that have had a name. */
    private record Bearer(Timeline timeline, @Nullable Deletion deletion) {}

    static CoppiceException notFor(String table) {
        return CoppiceException.invalid("Time travel is not supported for " + table
                + ". Only a permanent table whose rows are stored in Coppice has a past.");
    }

    /** For a query, which sees no deleted table. It checks no permission. */
    Table ofLiving(TableId id, Instant moment) {
        checkHasPast(id);
        checkHasCome(id, moment);
        Timeline timeline = session.snapshotWithPast().timeline(id, session.now());
        // A view or an external table is refused as such, whatever the moment.
        timeline.latest().readable();
        return timeline.at(moment).readable(moment, false);
    }

    /** For a clone or a snapshot, which may be of a deleted table. */
    Table ofAny(TableId id, Instant moment) {
        return find(id, Permission.TABLES_GET_DATA, bearers -> List.of(moment));
    }

    /** It checks the permission, but leaves the columns of a table that is not deleted to the caller. */
    public Table find(TimeDecorator name, Permission permission) {
        return find(name.table(), permission, bearers -> moments(name.millis(), bearers.get(0).timeline));
    }

    /** A millisecond means its last microsecond, so that a table's own times find it, unless the table went by then. */
    private List<Instant> moments(long millis, Timeline newest) {
        if (millis == 0) {
            return List.of(Comparators.min(newest.earliest(), latest()));
        }
        if (millis < 0) {
            return List.of(latest().plusMillis(millis));
        }
        Instant start = Instant.ofEpochMilli(millis);
        Instant end = Comparators.min(start.plus(999, ChronoUnit.MICROS), latest());
        return List.of(Comparators.max(start, end), start);
    }

    private Table find(TableId id, Permission permission, Function<List<Bearer>, List<Instant>> choice) {
        List<Bearer> bearers = bearers(id, permission);
        List<Instant> moments = choice.apply(bearers);
        for (Instant moment : moments) {
            checkHasCome(id, moment);
            for (Bearer bearer : bearers) {
                Optional<TableVersion> version = bearer.timeline.find(moment);
                if (version.isPresent()) {
                    Table table = version.get().readable(moment, bearer.deletion != null);
                    relyOn(permission, table, bearer.deletion);
                    return table;
                }
            }
        }
        Instant asked = moments.get(0);
        Instant earliest = bearers.stream()
                .map(bearer -> bearer.timeline.earliest())
                .min(Comparator.naturalOrder())
                .orElseThrow();
        throw invalid(
                id,
                asked,
                asked.isBefore(earliest) ? Timeline.cannotReadBefore(earliest) : "The table was deleted at that time");
    }

    /** Newest first, and at least one. Those on which the user lacks the permission are as good as missing. */
    private List<Bearer> bearers(TableId id, Permission permission) {
        Snapshot snapshot = session.snapshotWithPast();
        List<Bearer> bearers = new ArrayList<>();
        if (session.access().allows(permission, id)) {
            checkHasPast(id);
            if (snapshot.exists(id)) {
                // The sample's rows may be on their way.
                snapshot = id.isLasting() ? snapshot : afterWaitingFor(id);
                bearers.add(new Bearer(snapshot.timeline(id, session.now()), null));
            }
        }
        for (Deletion deletion : snapshot.deletions(session.now()).toList()) {
            Optional<Timeline> timeline = deletion.timeline(id, session.now());
            if (timeline.isPresent()
                    && new Access(session.user(), snapshot.guarding(deletion)).allows(permission, id)) {
                bearers.add(new Bearer(timeline.get(), deletion));
            }
        }
        if (bearers.isEmpty()) {
            session.access().check(permission, id);
            throw CoppiceException.notFound(id);
        }
        return bearers;
    }

    private Snapshot afterWaitingFor(TableId id) {
        session.table(id);
        return session.snapshotWithPast();
    }

    private void relyOn(Permission permission, Table table, @Nullable Deletion deletion) {
        if (deletion == null) {
            session.authorize(permission, table.id());
            return;
        }
        List<String> restricted = table.schema().columns().stream()
                .map(Column::name)
                .filter(name -> permission == Permission.TABLES_GET_DATA
                        && table.pastRestrictions().contains(Names.fold(name)))
                .toList();
        Need.Deleted need = new Need.Deleted(table.id(), deletion.id(), permission, restricted);
        need.check(session.access(), deletion);
        session.accessControl().relyOn(need);
    }

    private static void checkHasPast(TableId id) {
        if (id.isTemporary() || id.isAnonymous()) {
            throw notFor("the temporary table " + id.table());
        }
    }

    /** The last moment that the statement may ask for. */
    private Instant latest() {
        return session.transactions().current().map(Transaction::began).orElse(session.now());
    }

    private void checkHasCome(TableId id, Instant moment) {
        if (moment.isAfter(session.now())) {
            throw invalid(
                    id,
                    moment,
                    "Cannot read in the future, after " + session.now().toEpochMilli());
        }
        if (moment.isAfter(latest())) {
            throw invalid(id, moment, "Cannot read after the start of the transaction, " + latest().toEpochMilli());
        }
    }

    private static CoppiceException invalid(TableId id, Instant moment, String cause) {
        long millis = moment.toEpochMilli();
        return CoppiceException.invalid(
                "Invalid time travel timestamp " + millis + " for table " + id + "@" + millis + ". " + cause + ".");
    }
}
