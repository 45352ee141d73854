package io.jenkins.plugins.dbt.core.api;

import io.jenkins.plugins.dbt.core.Json;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.function.Function;
import java.util.stream.Collectors;

/** All visible text of the pages, which get it as one JSON object. */
public final class PageText {
    private PageText() {}

    public static String json(Locale locale) {
        ResourceBundle bundle = ResourceBundle.getBundle("io.jenkins.plugins.dbt.web.Pages", locale);
        return Json.MAPPER
                .valueToTree(bundle.keySet().stream().collect(Collectors.toMap(Function.identity(), bundle::getString)))
                .toString();
    }
}
