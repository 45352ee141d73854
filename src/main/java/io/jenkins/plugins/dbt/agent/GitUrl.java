package io.jenkins.plugins.dbt.agent;

import io.jenkins.plugins.dbt.core.BadInputException;
import java.io.Serializable;
import java.net.URISyntaxException;
import java.util.regex.Pattern;
import org.eclipse.jgit.transport.URIish;

/** The address of a Git repository. Its {@link #toString} may be shown to anyone. */
public record GitUrl(URIish uri) implements Serializable {
    /** Looser than the syntax of a URL, as people leave the slashes and at signs of a password unescaped. */
    private static final Pattern PASSWORD = Pattern.compile("://[^/:\\[]*:(?!\\d+/).*@");

    /** Some hosts take a token in place of the user's name. */
    private static final Pattern HTTP_USER = Pattern.compile("(?i)(https?://)[^/\\s]*@");

    /** @throws BadInputException with a message that does not repeat the text */
    public static GitUrl parse(String text) {
        if (PASSWORD.matcher(text).find()) {
            throw new BadInputException(
                    "The Git URL holds a password. Take it out, and choose Git credentials instead.");
        }
        try {
            return new GitUrl(new URIish(text.strip()));
        } catch (URISyntaxException e) {
            throw new BadInputException(
                    "The Git URL is missing or not valid. Write it like https://example.com/team/shop.git"
                            + " or git@example.com:team/shop.git.");
        }
    }

    /** Whether it names a folder of the machine that fetches from it. */
    boolean isLocal() {
        return !uri.isRemote() || "file".equalsIgnoreCase(uri.getScheme());
    }

    static String withoutUsers(String text) {
        return HTTP_USER.matcher(text).replaceAll("$1");
    }

    @Override
    public String toString() {
        return withoutUsers(uri.toString());
    }
}
