package io.jenkins.plugins.dbt.testing;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A headless browser for one test class. Put it in a static field with {@code @RegisterExtension}. A test fails if a
 * page that it opened threw an error or broke the content security policy.
 */
public final class Chromium implements BeforeAllCallback, AfterEachCallback {
    /** Long enough for a build with a dbt process on a busy machine. */
    static final double PATIENCE_MS = 120_000;

    private static final List<String> OFFLINE = List.of(
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync");

    private final List<Tab> tabs = new ArrayList<>();
    private Browser browser;

    @Override
    public void beforeAll(ExtensionContext context) {
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MS);
        Playwright driver = Playwright.create();
        // JUnit closes what is in the store when the class has run.
        context.getStore(ExtensionContext.Namespace.create(Chromium.class)).put("driver", driver);
        browser = driver.chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(Tools.folder("chromium"))
                        .setArgs(OFFLINE));
    }

    /** A tab with cookies and storage of its own, on the server whose root is {@code root}, which ends in a slash. */
    public Tab open(String root) {
        Tab tab = new Tab(Objects.requireNonNull(browser, "The extension is not registered"), root);
        tabs.add(tab);
        return tab;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        try {
            if (context.getExecutionException().isPresent()) {
                tabs.forEach(tab -> tab.screenshot(
                        "failed-" + context.getRequiredTestMethod().getName()));
            }
            tabs.forEach(Tab::assertNoFaults);
        } finally {
            tabs.forEach(Tab::close);
            tabs.clear();
        }
    }
}
