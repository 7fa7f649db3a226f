package dev.coppice.console;

import com.google.common.base.Ascii;
import dev.coppice.common.Names;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Project;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.ProjectContents;
import dev.coppice.resource.ProjectService;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.stream.IntStream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Creating, picking, showing and shutting down projects. */
@Controller
class ProjectController {
    private static final int SHORTEST_ID = 6;
    private static final int LONGEST_STEM = 40;

    private final ProjectService projects;
    private final DatasetService datasets;

    ProjectController(ProjectService projects, DatasetService datasets) {
        this.projects = projects;
        this.datasets = datasets;
    }

    @GetMapping(Links.PROJECT)
    String show(Visitor visitor, ProjectId id, Model model) {
        model.addAttribute("project", projects.get(visitor.user(), id));
        model.addAttribute("datasets", datasets.list(visitor.user(), id));
        return "pages/project";
    }

    @PostMapping(Links.PROJECT + "/pick")
    Notice pick(Visitor visitor, ProjectId id, HttpServletResponse response) {
        remember(projects.get(visitor.user(), id).id(), response);
        return Notice.SILENT.reloading("/");
    }

    private static void remember(ProjectId picked, HttpServletResponse response) {
        ResponseCookie cookie = ResponseCookie.from(Visitors.PROJECT_COOKIE, picked.project())
                .path("/")
                .maxAge(Duration.ofDays(365))
                .httpOnly(true)
                .sameSite("Lax")
                .build();
        response.addHeader(HttpHeaders.SET_COOKIE, cookie.toString());
    }

    @GetMapping("/new-project")
    String creation() {
        return "dialogs/create-project";
    }

    @PostMapping("/projects")
    Notice create(
            Visitor visitor,
            @RequestParam String name,
            @RequestParam String id,
            Consent consent,
            HttpServletResponse response) {
        ProjectId chosen = id.isBlank() ? freeId(name, visitor) : new ProjectId(id.strip());
        // A second try, or a second window, would otherwise make a twin under a numbered id.
        if (id.isBlank()
                && visitor.user().admin()
                && projects.list(visitor.user()).stream()
                        .anyMatch(other -> other.name().equalsIgnoreCase(name.strip()))) {
            consent.require(
                    chosen,
                    "There is a project named " + name.strip() + " already. This creates another, " + chosen + ".");
        }
        remember(projects.create(visitor.user(), chosen, name).id(), response);
        return Notice.of("Created the project " + chosen + ".").reloading("/");
    }

    /** An id that is as like the name as ids can be. */
    private static ProjectId freeId(String name, Visitor visitor) {
        String words = Ascii.truncate(Names.fold(name), LONGEST_STEM, "")
                .replaceAll("[^a-z0-9]+", "-")
                .replaceAll("^[^a-z]+|-$", "");
        String stem = words.length() >= SHORTEST_ID ? words : (words + "-project").replaceFirst("^-", "");
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> new ProjectId(number == 1 ? stem : stem + "-" + number))
                .filter(id -> !visitor.access().snapshot().exists(id))
                .findFirst()
                .orElseThrow();
    }

    @GetMapping("/admin/settings")
    String settings(Visitor visitor, Model model) {
        if (!visitor.hasProject()) {
            return "pages/no-project";
        }
        model.addAttribute("project", projects.get(visitor.user(), visitor.project()));
        return "pages/settings";
    }

    @GetMapping(Links.PROJECT + "/shut-down")
    String confirmShutDown(Visitor visitor, ProjectId id, Model model) {
        Project project = projects.get(visitor.user(), id);
        ProjectContents contents = projects.contents(visitor.user(), id);
        String loss = loss(project, contents);
        model.addAttribute("project", project)
                .addAttribute("bucket", contents.bucket())
                .addAttribute("loss", loss)
                .addAttribute("consent", Consent.token(project.created(), loss));
        return "dialogs/shut-down";
    }

    @PostMapping(Links.PROJECT + "/shut-down")
    Notice shutDown(Visitor visitor, ProjectId id, @RequestParam String confirmation, Consent consent) {
        Fields.confirm(confirmation, id.project());
        Project project = projects.get(visitor.user(), id);
        consent.require(project.created(), loss(project, projects.contents(visitor.user(), id)));
        String bucket = projects.shutDown(visitor.user(), id)
                .map(renamed -> " The server's admins have its bucket's files in " + renamed + ".")
                .orElse("");
        return Notice.of("Shut down the project " + id + "." + bucket)
                .reloading("/")
                .closing(Links.of(id));
    }

    private static String loss(Project project, ProjectContents contents) {
        return "This deletes %s, with its %s, %s (%s), %s, %s, its grants and its job history. It also erases them at once, with its tables' history and all in Recently deleted, so it cannot be undone."
                .formatted(
                        project.name(),
                        Formats.count(contents.datasets(), "dataset"),
                        Formats.count(contents.tables(), "table"),
                        Formats.bytes(contents.bytes()),
                        Formats.count(contents.views(), "view"),
                        Formats.count(contents.routines(), "routine"));
    }
}
