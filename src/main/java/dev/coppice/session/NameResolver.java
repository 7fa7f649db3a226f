package dev.coppice.session;

import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Completes dotted names from a project and a default dataset. A temporary table hides one of the default dataset. */
public record NameResolver(
        ProjectId project,
        @Nullable DatasetId defaultDataset,
        @Nullable DatasetId temporary,
        Snapshot snapshot) {

    /** Looser than the rule for a new dataset, since a region is written as one. */
    private static final Pattern DATASET = Pattern.compile("[\\w-]{1,1024}");

    public NameResolver withoutTemporaryTables() {
        return new NameResolver(project, defaultDataset, null, snapshot);
    }

    public DatasetId dataset(List<String> path) {
        DatasetId id = complete(path);
        if (!DATASET.matcher(id.dataset()).matches()) {
            throw CoppiceException.invalid(
                    "Invalid dataset ID \"" + id.dataset() + "\". Dataset IDs must be alphanumeric "
                            + "(plus underscores and dashes) and must be at most 1024 characters long.");
        }
        return id;
    }

    private DatasetId complete(List<String> path) {
        List<String> parts = splitAtColon(path);
        return switch (parts.size()) {
            case 1 -> project.dataset(parts.get(0));
            case 2 -> new DatasetId(parts.get(0), parts.get(1));
            default ->
                throw CoppiceException.invalid("Invalid project ID '"
                        + String.join(".", parts.subList(0, parts.size() - 1)) + "'. " + Names.PROJECT_RULE);
        };
    }

    public TableId table(List<String> path) {
        String name = path.get(path.size() - 1);
        if (temporary != null && isTemporary(path, temporary)) {
            return temporary.table(name);
        }
        return containerOf(path)
                .orElseThrow(() -> CoppiceException.invalid(
                        "Table \"" + name + "\" must be qualified with a dataset (e.g. dataset.table)."))
                .table(name);
    }

    private boolean isTemporary(List<String> path, DatasetId home) {
        return switch (path.size()) {
            case 1 -> snapshot.exists(home.table(path.get(0)));
            case 2 -> project.dataset(path.get(0)).isSessionAlias();
            default -> {
                DatasetId named = complete(path.subList(0, path.size() - 1));
                yield named.isSessionAlias() && named.project().equals(home.project()) && !snapshot.exists(named);
            }
        };
    }

    /** Empty for a bare name where there is no default dataset. */
    public Optional<RoutineId> routine(List<String> path) {
        return containerOf(path).map(dataset -> dataset.routine(path.get(path.size() - 1)));
    }

    private Optional<DatasetId> containerOf(List<String> path) {
        return path.size() == 1
                ? Optional.ofNullable(defaultDataset)
                : Optional.of(dataset(path.subList(0, path.size() - 1)));
    }

    /** {@code project:dataset} is how errors and the bq tool write it. */
    private static List<String> splitAtColon(List<String> path) {
        return path.size() == 1 ? Names.split(path.get(0), Names.domainOf(path.get(0)), ':') : path;
    }
}
