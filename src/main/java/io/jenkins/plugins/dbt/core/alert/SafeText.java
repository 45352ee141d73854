package io.jenkins.plugins.dbt.core.alert;

import io.jenkins.plugins.dbt.core.artifact.Redactor;
import java.util.regex.Pattern;

/** Makes text that a dbt project wrote fit for a message. */
final class SafeText {
    private static final Pattern CONTROLS = Pattern.compile("\\e\\[[0-9;]*m|[\\p{Cc}\\p{Cs}&&[^\\n\\t]]");

    /** How Slack, Teams, Discord, Mattermost and Google Chat write a mention that a plain message can make. */
    private static final Pattern MENTION =
            Pattern.compile("(?i)<(?=[!@#]|at\\b|users/)|@(?=channel|here|everyone|(?:all|group)(?![a-z]))");

    private static final String ZERO_WIDTH_SPACE = "\u200b";

    private SafeText() {}

    /** Without control characters and colours, and at most so long. */
    static String cut(String text, int mostChars) {
        return Redactor.NO_SECRETS.text(CONTROLS.matcher(text).replaceAll("").strip(), mostChars);
    }

    static String line(String text, int mostChars) {
        return cut(text.replaceAll("(?U)\\s+", " "), mostChars);
    }

    /** Reads the same, and notifies nobody. */
    static String withoutMentions(String text) {
        return MENTION.matcher(text).replaceAll("$0" + ZERO_WIDTH_SPACE);
    }
}
