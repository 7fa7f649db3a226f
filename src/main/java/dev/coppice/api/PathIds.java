package dev.coppice.api;

import dev.coppice.model.DatasetId;
import dev.coppice.model.ProjectId;
import dev.coppice.model.ResourceId;
import dev.coppice.model.RoutineId;
import dev.coppice.model.TableId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Gives the API's controllers the dataset, table or routine that their path names. */
@Configuration(proxyBeanMethods = false)
class PathIds implements WebMvcConfigurer, HandlerMethodArgumentResolver {

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.add(this);
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return ResourceId.class.isAssignableFrom(parameter.getParameterType())
                && parameter.getContainingClass().getPackage().equals(PathIds.class.getPackage());
    }

    @Override
    public ResourceId resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders) {
        Map<?, ?> variables = (Map<?, ?>) Objects.requireNonNull(
                request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE, RequestAttributes.SCOPE_REQUEST));
        Class<?> wanted = parameter.getParameterType();
        ProjectId project = new ProjectId(String.valueOf(variables.get("project")));
        DatasetId dataset = project.dataset(String.valueOf(variables.get("dataset")));
        if (wanted == TableId.class) {
            return dataset.table(String.valueOf(variables.get("table")));
        }
        if (wanted == RoutineId.class) {
            return dataset.routine(String.valueOf(variables.get("routine")));
        }
        return wanted == DatasetId.class ? dataset : project;
    }
}
