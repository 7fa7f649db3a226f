package dev.coppice.console;

import dev.coppice.job.Job;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.View;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Answers a request that has no page to show with a short message. The browser closes the dialog, shows the text and
 * refreshes what it has on show; for a problem it only shows the text, so that nothing typed is lost.
 *
 * @param open the page to go to
 * @param close the path at and under which to close tabs
 * @param reload whether the frame around the pages must be drawn again too
 * @param job the page of a job to follow to its end first
 * @param undo where a button beside the text posts to take it back
 */
public record Notice(
        String text,
        boolean problem,
        @Nullable String open,
        @Nullable String close,
        boolean reload,
        @Nullable String job,
        @Nullable String undo)
        implements View {
    /** It travels in a header, which is short and ASCII. */
    private static final int MAX_TEXT_LENGTH = 700;

    static final JsonMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    public static final Notice SILENT = of("");

    public Notice {
        text = Formats.shorten(text, MAX_TEXT_LENGTH);
    }

    public static Notice of(String text) {
        return new Notice(text, false, null, null, false, null, null);
    }

    static Notice ofProblem(String text) {
        return new Notice(text, true, null, null, false, null, null);
    }

    /** For a dialog that has started a job: it shows the progress, and stays open if the job fails. */
    public static Notice following(Job started) {
        return new Notice(
                "", false, null, null, false, Links.job(started.record().id()), null);
    }

    /** The text is shown once the new page is there. */
    public Notice reloading(String url) {
        return new Notice(text, problem, url, close, true, job, undo);
    }

    public Notice opening(String url) {
        return new Notice(text, problem, url, close, reload, job, undo);
    }

    public Notice closing(String path) {
        return new Notice(text, problem, open, path, reload, job, undo);
    }

    public Notice undoneBy(String url) {
        return new Notice(text, problem, open, close, reload, job, url);
    }

    /** Adds it to a reply that also has something to show. */
    public void attachTo(HttpServletResponse response) {
        response.setHeader("HX-Trigger", JSON.writeValueAsString(Map.of("notice", this)));
    }

    @Override
    public void render(@Nullable Map<String, ?> model, HttpServletRequest request, HttpServletResponse response) {
        response.setStatus(HttpServletResponse.SC_NO_CONTENT);
        attachTo(response);
    }
}
