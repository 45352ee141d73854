package io.jenkins.plugins.dbt.core;

import java.util.ResourceBundle;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the core says to people. It is in the JVM's language and not a request's, as much of it is stored, logged or sent
 * on. Places are filled as in the pages' bundles: {@code {0}} as it stands, and no character needs quoting.
 */
public final class Texts {
    static final Pattern PLACE = Pattern.compile("\\{(\\d)}");

    private static final String FOLDER = "io.jenkins.plugins.dbt.core.texts.";

    private Texts() {}

    /** @param key a literal that begins with its bundle's name, such as {@code core.notAChoice} */
    public static String text(String key, Object... values) {
        ResourceBundle bundle = ResourceBundle.getBundle(FOLDER + key.substring(0, key.indexOf('.')));
        return PLACE.matcher(bundle.getString(key))
                .replaceAll(
                        place -> Matcher.quoteReplacement(String.valueOf(values[Integer.parseInt(place.group(1))])));
    }
}
