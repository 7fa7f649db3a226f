package dev.coppice.session;

import dev.coppice.common.ByteSizes;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.history.RowCounts;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.function.DefaultZone;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds what statements declare and set, outside the catalog. It lasts for one job, or for a whole client session. */
public final class Locals {
    private final Map<String, Variable> variables = new HashMap<>();
    private final Map<String, Routine> routines = new HashMap<>();
    private long room = Long.MAX_VALUE;
    private @Nullable DatasetId defaultDataset;
    private @Nullable ProjectId datasetProject;
    private DefaultZone zone = DefaultZone.UTC;
    private @Nullable String queryLabel;
    private @Nullable Long rowCount;
    private boolean commitFailed;

    Locals copy() {
        Locals copy = new Locals();
        copy.variables.putAll(variables);
        copy.routines.putAll(routines);
        copy.room = room;
        copy.defaultDataset = defaultDataset;
        copy.datasetProject = datasetProject;
        copy.zone = zone;
        copy.queryLabel = queryLabel;
        copy.rowCount = rowCount;
        copy.commitFailed = commitFailed;
        return copy;
    }

    public Set<String> variableNames() {
        return Set.copyOf(variables.keySet());
    }

    public Optional<Variable> variable(String name) {
        return Optional.ofNullable(variables.get(Names.fold(name)));
    }

    /** Declares a variable, or gives it another value. */
    public void set(Variable variable) {
        String name = variable.declaration().name();
        checkRoom(variable.size() - variable(name).map(Variable::size).orElse(0L));
        variables.put(Names.fold(name), variable);
    }

    public void forgetVariable(String name) {
        variables.remove(Names.fold(name));
    }

    public Optional<Routine> routine(String name) {
        return Optional.ofNullable(routines.get(Names.fold(name)));
    }

    public void define(Routine routine) {
        String name = routine.id().routine();
        checkRoom(sizeOf(routine) - routine(name).map(Locals::sizeOf).orElse(0L));
        routines.put(Names.fold(name), routine);
    }

    public void forgetRoutine(String name) {
        routines.remove(Names.fold(name));
    }

    /** Whether it has nothing that could have come from a table. */
    boolean isEmpty() {
        return variables.isEmpty()
                && routines.isEmpty()
                && defaultDataset == null
                && datasetProject == null
                && queryLabel == null;
    }

    long size() {
        return variables.values().stream().mapToLong(Variable::size).sum()
                + routines.values().stream().mapToLong(Locals::sizeOf).sum();
    }

    private static long sizeOf(Routine routine) {
        return routine.toString().length();
    }

    void limit(long bytes) {
        room = bytes;
    }

    private void checkRoom(long growth) {
        if (growth > 0 && room != Long.MAX_VALUE && size() + growth > room) {
            throw new CoppiceException(
                    Reason.RESOURCES_EXCEEDED,
                    "Resources exceeded during query execution: Variables and temporary functions may take "
                            + ByteSizes.format(ClientSessions.MAX_BYTES) + " in one session, and "
                            + ByteSizes.format(ClientSessions.MAX_BYTES_PER_USER) + " in all of a user's.");
        }
    }

    /** As {@code @@dataset_id} was set. */
    public @Nullable DatasetId defaultDataset() {
        return defaultDataset;
    }

    void setDefaultDataset(@Nullable DatasetId dataset) {
        defaultDataset = dataset;
    }

    /** As {@code @@dataset_project_id} was set. */
    public @Nullable ProjectId datasetProject() {
        return datasetProject;
    }

    void setDatasetProject(ProjectId project) {
        datasetProject = project;
        defaultDataset = defaultDataset == null ? null : project.dataset(defaultDataset.dataset());
    }

    public DefaultZone zone() {
        return zone;
    }

    public void setZone(DefaultZone changed) {
        zone = changed;
    }

    public @Nullable String queryLabel() {
        return queryLabel;
    }

    public void setQueryLabel(@Nullable String text) {
        QueryLabel.parse(text);
        queryLabel = text;
    }

    public @Nullable Long rowCount() {
        return rowCount;
    }

    public void setRowCount(@Nullable RowCounts counts) {
        rowCount = counts == null ? null : counts.affected();
    }

    /** Whether the last of BEGIN, COMMIT and ROLLBACK was a COMMIT that failed. */
    public boolean commitFailed() {
        return commitFailed;
    }

    public void setCommitFailed(boolean failed) {
        commitFailed = failed;
    }
}
