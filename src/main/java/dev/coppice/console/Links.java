package dev.coppice.console;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.history.JobId;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.SavedQuery;
import java.nio.charset.StandardCharsets;
import org.springframework.web.util.UriUtils;

/** Builds the address of everything that has a page in the console. Templates have it as {@code links}. */
public final class Links {
    public static final String PROJECT = "/projects/{project}";
    public static final String DATASET = PROJECT + "/datasets/{dataset}";
    public static final String TABLE = DATASET + "/tables/{table}";
    public static final String JOB = PROJECT + "/jobs/{job}";

    Links() {}

    /** A routine is listed on its dataset's page. */
    public static String of(ResourceId id) {
        if (id instanceof ProjectId project) {
            return "/projects/" + encode(project.project());
        }
        String parent = of(id.parent().orElseThrow());
        if (id instanceof DatasetId dataset) {
            return parent + "/datasets/" + encode(dataset.dataset());
        }
        return id instanceof TableId table ? parent + "/tables/" + encode(table.table()) : parent;
    }

    /** The project's Recently deleted. */
    public static String deleted(ProjectId project) {
        return of(project) + "/deleted";
    }

    public static String job(JobId id) {
        return of(id.project()) + "/jobs/" + id.id();
    }

    /** A job's progress or results, to go inside a page. */
    public static String outcome(JobId id) {
        return job(id) + "/outcome";
    }

    public static String editor(EditorTab tab) {
        return "/queries/" + tab.id();
    }

    public static String saved(SavedQuery query) {
        return "/saved/" + query.id();
    }

    /** An address with one more parameter. */
    public static String with(String url, String name, Object value) {
        return url + (url.contains("?") ? "&" : "?") + name + "=" + encode(value.toString());
    }

    private static String encode(String text) {
        return UriUtils.encode(text, StandardCharsets.UTF_8);
    }
}
