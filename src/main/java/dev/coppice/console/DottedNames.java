package dev.coppice.console;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the names that forms and links carry: {@code project}, {@code project.dataset} and so on. */
public final class DottedNames {
    private DottedNames() {}

    public static ResourceId parse(String name) {
        List<String> parts = Names.split(name);
        ProjectId project = new ProjectId(parts.get(0));
        if (parts.size() == 1) {
            return project;
        }
        DatasetId dataset = project.dataset(parts.get(1));
        return parts.size() == 2 ? dataset : dataset.table(String.join(".", parts.subList(2, parts.size())));
    }

    /** A form's destination: a dataset that was picked, and a table's name that was typed. */
    public static TableId table(@Nullable String dataset, String table) {
        if (dataset == null || !(parse(dataset) instanceof DatasetId id)) {
            throw CoppiceException.invalid("Choose a dataset for the table. If there is none, create one first.");
        }
        TableId decorated = id.table(table.strip());
        Names.checkTable(decorated.undecorated().table());
        return decorated;
    }
}
