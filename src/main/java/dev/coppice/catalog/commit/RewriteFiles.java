package dev.coppice.catalog.commit;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Swaps files for others with the same rows, and keeps the table's version. It never fails, but yields to users: a group
 * is left out if any of its files has been replaced since, and all are if the table or its schema has.
 */
public record RewriteFiles(Table base, List<RewriteGroup> groups) implements TableOperation {

    /** A group pairs neighbouring files of one partition with those that take their place. */
    public record RewriteGroup(List<DataFile> removed, List<DataFile> added) {}

    @Override
    public Revision.Kind kind() {
        return Revision.Kind.RECLUSTER;
    }

    @Override
    public Optional<Table> applyTo(Table current) {
        if (!current.schema().equals(base.schema())) {
            // A reset may have brought back a column that the new files lack.
            return Optional.of(current);
        }
        Map<DataFile, RewriteGroup> byFirstFile =
                groups.stream().collect(Collectors.toMap(group -> group.removed.get(0), Function.identity()));
        List<DataFile> files = current.files().list();
        List<DataFile> changed = new ArrayList<>();
        for (int at = 0; at < files.size(); ) {
            RewriteGroup group = byFirstFile.get(files.get(at));
            if (group != null
                    && group.removed.equals(files.subList(at, Math.min(files.size(), at + group.removed.size())))) {
                changed.addAll(group.added);
                at += group.removed.size();
            } else {
                changed.add(files.get(at++));
            }
        }
        return Optional.of(current.withFiles(TableFiles.of(changed)));
    }
}
