package dev.coppice.console;

import dev.coppice.job.record.JobId;
import dev.coppice.model.DatasetId;
import dev.coppice.model.ProjectId;
import dev.coppice.model.TableId;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerMapping;

/** Gives the console's controllers the {@link Visitor}, and the ids that the paths of {@link Links} spell. */
final class ConsoleArguments implements HandlerMethodArgumentResolver {
    private final Map<Class<?>, Function<HttpServletRequest, Object>> makers;

    ConsoleArguments(Visitors visitors) {
        makers = Map.of(
                Visitor.class, visitors::of,
                ProjectId.class, ConsoleArguments::project,
                DatasetId.class, ConsoleArguments::dataset,
                TableId.class, request -> dataset(request).table(variable(request, "table")),
                JobId.class, request -> new JobId(project(request), variable(request, "job")));
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return makers.containsKey(parameter.getParameterType())
                && parameter
                        .getContainingClass()
                        .getPackageName()
                        .startsWith(getClass().getPackageName());
    }

    @Override
    public Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders) {
        return Objects.requireNonNull(makers.get(parameter.getParameterType()))
                .apply(Objects.requireNonNull(request.getNativeRequest(HttpServletRequest.class)));
    }

    private static ProjectId project(HttpServletRequest request) {
        return new ProjectId(variable(request, "project"));
    }

    private static DatasetId dataset(HttpServletRequest request) {
        return project(request).dataset(variable(request, "dataset"));
    }

    private static String variable(HttpServletRequest request, String name) {
        Map<?, ?> variables = (Map<?, ?>) request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
        return (String) Objects.requireNonNull(variables.get(name));
    }
}
