typedef int PwPlaceholder; // Lets a layer that has no source yet be a library.
