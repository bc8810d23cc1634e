// Spends a one-time link, but not while the browser is only guessing that it will be opened.

const submit = () => document.querySelector("form").submit();

if (document.prerendering) document.addEventListener("prerenderingchange", submit);
else submit();
