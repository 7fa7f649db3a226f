package dev.coppice.session;

import com.google.common.collect.Comparators;
import dev.coppice.access.Arrangement;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.catalog.version.Timeline.Step;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TableVersion;
import dev.coppice.sql.analysis.scope.ChangeRequest;
import dev.coppice.sql.analysis.scope.ChangeRequest.Kind;
import dev.coppice.sql.analysis.scope.ChangedRows;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueText;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** Finds the commits that a change history function shows, by BigQuery's rules, and keeps their files for the statement. */
record ChangeHistory(Session session, ChangeRequest request) {
    private static final Duration LONGEST_CHANGES = Duration.ofDays(1);

    /** @param table one whose rows the user may read */
    ChangedRows of(Table table) {
        if (session.inTransaction()) {
            throw refusal("cannot be called within a multi-statement transaction");
        }
        checkKind(table);
        if (!table.id().isLasting()) {
            throw refusal("can only be used with a project's own permanent tables, and "
                    + table.id().table() + " is not one");
        }
        Timeline timeline = session.snapshotWithPast().timeline(table.id(), session.now());
        ChangedRows rows = request.kind() == Kind.VERSION_CHANGES ? ofCommit(timeline) : ofRange(timeline);
        rows.eras().stream().filter(era -> !era.edited().isEmpty()).forEach(this::authorizeOrder);
        return rows;
    }

    private void checkKind(Table table) {
        Definition definition = table.definition();
        if (request.kind() == Kind.APPENDS ? !(definition instanceof Definition.Stored) : !definition.hasFiles()) {
            throw refusal(
                    "can only be used with regular tables, and " + table.id() + " has type " + definition.tableType());
        }
        if (request.kind() == Kind.CHANGES
                && !Boolean.parseBoolean(table.options().storage().get(StorageOption.ENABLE_CHANGE_HISTORY))) {
            throw refusal("needs change history, which is not enabled for " + table.id()
                    + ". Set the table's option enable_change_history to TRUE");
        }
    }

    private ChangedRows ofCommit(Timeline timeline) {
        Instant time = Objects.requireNonNull(request.start());
        // An expiry may share its moment with the commit that it came before.
        List<Step> steps = timeline.steps()
                .dropWhile(step -> step.revision().time().isAfter(time))
                .takeWhile(step -> step.revision().time().equals(time))
                .toList();
        if (steps.isEmpty()) {
            throw refusal("found no commit to " + timeline.id() + " at " + text(time) + " in the table's history");
        }
        TableVersion after = steps.get(0).after();
        Eras eras = new Eras(
                request.kind(),
                after != null ? after : Objects.requireNonNull(steps.get(0).before()));
        steps.forEach(eras::take);
        return eras.result();
    }

    private ChangedRows ofRange(Timeline timeline) {
        Instant created = timeline.latest().table().created();
        Instant start = Objects.requireNonNullElse(request.start(), created);
        Instant end = Objects.requireNonNullElse(request.end(), session.now());
        // CREATE OR REPLACE begins a new table, though its timeline goes on.
        Instant first = Comparators.max(start, created);
        checkRange(timeline.id(), start, end);
        if (start.isBefore(timeline.windowStart()) || !timeline.isCompleteFrom(first)) {
            throw refusal("cannot start at " + text(start) + (request.start() == null ? ", the table's creation," : ",")
                    + " which is earlier than time travel allows for " + timeline.id()
                    + ". Give a start_timestamp after " + text(timeline.earliest()));
        }
        // A commit in the very microsecond of the statement's start came before it.
        Instant limit = request.end() == null ? end.plusNanos(1) : end;
        Eras eras = new Eras(request.kind(), timeline.latest());
        timeline.steps()
                .takeWhile(step -> !step.revision().time().isBefore(first))
                .forEachOrdered(step -> {
                    if (step.revision().time().isBefore(limit)) {
                        eras.take(step);
                    } else {
                        eras.pass(step);
                    }
                });
        return eras.result();
    }

    private void checkRange(TableId table, Instant start, Instant end) {
        if (end.isAfter(session.now())) {
            throw refusal("cannot end at " + text(end) + ", which is in the future");
        }
        if (request.start() != null && start.isAfter(end)) {
            throw refusal("cannot start at " + text(start) + ", which is after its end at " + text(end));
        }
        if (request.kind() == Kind.CHANGES && Duration.between(start, end).compareTo(LONGEST_CHANGES) > 0) {
            throw refusal(
                    "can read at most one day of " + table + ", but was asked for " + text(start) + " to " + text(end));
        }
    }

    /** Edits come in the order of the rows that they change, and no sort hides that. */
    private void authorizeOrder(ChangedRows.Era era) {
        Table edited = era.table().withFiles(TableFiles.of(era.edited()));
        session.accessControl()
                .authorizeColumns(
                        edited,
                        Arrangement.ORDER.columns(edited, session.snapshot()).columns());
    }

    private CoppiceException refusal(String predicate) {
        return CoppiceException.invalidQuery(request.kind() + " " + predicate + ".");
    }

    private static String text(Instant moment) {
        return ValueText.format(ScalarType.TIMESTAMP, moment);
    }
}
