package dev.coppice.console;

import dev.coppice.metadata.Project;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.ModelAndView;

/** Gives templates what they all use, and puts the console's frame around a page that a browser asked for by itself. */
@Component
class Shell implements HandlerInterceptor {
    private static final Pattern CONSOLE_VIEW = Pattern.compile("(pages|dialogs|fragments)/");

    private final Visitors visitors;
    private final EditorTabs editors;

    Shell(Visitors visitors, EditorTabs editors) {
        this.visitors = visitors;
        this.editors = editors;
    }

    static boolean isFromScript(HttpServletRequest request) {
        return request.getHeader("HX-Request") != null;
    }

    @Override
    public void postHandle(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable ModelAndView view) {
        if (view != null) {
            complete(view, request);
        }
    }

    ModelAndView complete(ModelAndView view, HttpServletRequest request) {
        String name = view.getViewName();
        if (name == null || !CONSOLE_VIEW.matcher(name).lookingAt()) {
            return view;
        }
        Visitor visitor = visitors.of(request);
        view.addObject("visitor", visitor).addObject("links", new Links()).addObject("show", new Formats());
        if (name.startsWith("pages/") && !isFromScript(request)) {
            view.addObject(
                    "shell",
                    new Frame(
                            name,
                            Visitors.cookie(request, "coppice-theme"),
                            visitors.projectsOf(visitor.user()),
                            editors.open(visitor.name())));
            view.setViewName("shell");
        }
        return view;
    }

    record Frame(String page, String theme, List<Project> projects, List<EditorTab> editors) {}
}
