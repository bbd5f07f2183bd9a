"""Functions that only kernels call, compiled to machine code as part of the kernel alone.

Left to itself, numba optimises every function and makes machine code for it, then does so again
inside each of its callers. With calls five deep, that was most of a first fit's wait.
"""

import functools
from collections.abc import Callable
from typing import Any

from llvmlite import binding as llvm
from numba import types
from numba.core import codegen, compiler
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin

from ensembles.kernels.support.references import dereferenced, referred

# Callers allocate every array, so reference counting, which costs an atomic operation for each
# array passed to a function, is switched off. So are the rewrites, which serve array expressions.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "no_rewrites": True}


class _Fragment(codegen.JITCodeLibrary):
    """Code that is tidied, to be linked into others, but is never run where it is."""

    def _optimize_final_module(self) -> None:
        # A private function can be spared the parts of its arguments that it never reads.
        for callee in self._final_module.functions:
            is_subroutine = any(b"noinline" in each for each in callee.attributes)
            if is_subroutine and callee.linkage == llvm.Linkage.linkonce_odr:
                callee.linkage = llvm.Linkage.internal

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _register[Function: Callable[..., Any]](function: Function, is_inline: bool) -> Any:
    @functools.cache
    def compiled(*kinds: Any) -> Any:
        flags: Any = compiler.Flags()
        context = cpu_target.target_context
        own = {"nopython": True, "no_cpython_wrapper": True, "forceinline": is_inline}
        cpu_target.options.parse_as_flags(flags, OPTIONS | own)
        flags.no_compile = True
        library = _Fragment(context.codegen(), function.__qualname__)
        result = compiler.compile_extra(
            cpu_target.typing_context, context, function, kinds, None, flags, {}, library
        )
        if not is_inline:
            library.get_function(result.fndesc.mangled_name).add_function_attribute("noinline")
        return result

    class _Typing(templates.AbstractTemplate):
        key = function

        def generic(self, kinds: Any, named: Any) -> Any:
            # Without `unliteral`, each constant argument would be given a copy of the function.
            passed = referred if is_inline else dereferenced
            return compiled(*(passed(types.unliteral(kind)) for kind in kinds)).signature

    templates.infer_global(function, types.Function(_Typing))

    @lower_builtin(function, types.VarArg(types.Any))
    def _call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = compiled(*signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, arguments)

    return function


def subroutine(function: Callable[..., Any]) -> Any:
    """Compile a function that only other kernels call, whose loops need all the registers."""
    return _register(function, is_inline=False)


def inline(function: Callable[..., Any]) -> Any:
    """Compile a function that only other kernels call, too often to pay for the call."""
    return _register(function, is_inline=True)
